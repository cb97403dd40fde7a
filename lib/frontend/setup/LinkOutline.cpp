#include "frontend/setup/LinkOutline.h"

#include "frontend/setup/RawTokens.h"
#include "frontend/setup/SourceText.h"
#include "support/Bytes.h"

#include <clang/Basic/CharInfo.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using Words = llvm::ArrayRef<llvm::StringRef>;

NameId idOf(llvm::StringRef name) { return name.empty() ? 0 : llvm::xxh3_64bits(name); }

bool isName(llvm::StringRef word) { return clang::isValidAsciiIdentifier(word); }

bool isSpecifierWithOperand(llvm::StringRef word) {
  return word.starts_with("__") ||
         llvm::is_contained({"alignas", "decltype", "noexcept", "throw", "requires", "void"}, word);
}

bool tellsSizes(llvm::StringRef word, llvm::StringRef previous) {
  return word.starts_with("cudaMalloc") || word == "cudaHostAlloc" || word == "device_vector" ||
         word == "TORCH_CHECK" ||
         (previous == "::" && (word.starts_with("empty") || word.starts_with("zeros")));
}

/// The place of a function's name in the words before its body or its semicolon.
std::optional<size_t> functionNameIn(Words head) {
  std::optional<size_t> name;
  int depth = 0;
  for (const auto [at, word] : llvm::enumerate(head)) {
    if (depth == 0 && name && (word == ":" || word == "->" || word == "=")) break;
    if (depth == 0 && word == "=" && head.front() != "template") break;
    if (word == "(" && depth++ == 0 && at != 0 && isName(head[at - 1]) &&
        !isSpecifierWithOperand(head[at - 1]))
      name = at - 1;
    if (word == ")") --depth;
  }
  return name;
}

llvm::StringRef variableNameIn(Words head) {
  const Words before = head.take_until([](llvm::StringRef word) { return word == "=" || word == "["; });
  return !before.empty() && isName(before.back()) ? before.back() : "";
}

class LinkScanner {
public:
  LinkOutline run(const std::string& text) && {
    forEachRawToken(text, [&](const RawToken& token) {
      if (token.isComment) return true;
      if (token.startsLine) isInDirective_ = token.startsDirective();
      noteWord(token.text);
      if (!isInDirective_) noteStructure(token.text);
      return true;
    });
    for (std::vector<NameId>* names :
         {&outline_.defined, &outline_.declared, &outline_.called, &outline_.mentioned}) {
      llvm::sort(*names);
      names->erase(llvm::unique(*names), names->end());
    }
    outline_.bytes = text.size();
    return std::move(outline_);
  }

private:
  struct Scope {
    /// Empty for a namespace.
    llvm::StringRef className;
    bool isInternal = false;
  };

  void noteWord(llvm::StringRef word) {
    if (isName(word)) {
      outline_.mentioned.push_back(idOf(word));
      outline_.knowsSizes |= tellsSizes(word, last_);
      outline_.usesGpu |= word.starts_with("cuda") || word == "__global__" || word == "thrust";
    } else if ((word == "(" || word.starts_with("<")) && isName(last_) && beforeLast_ != "." &&
               beforeLast_ != "->") {
      outline_.called.push_back(idOf(last_));
    }
    beforeLast_ = std::exchange(last_, word);
  }

  void noteStructure(llvm::StringRef word) {
    if (bodyDepth_ != 0) {
      bodyDepth_ += static_cast<int>(word == "{") - static_cast<int>(word == "}");
      return;
    }
    if (word == "{")
      openBrace();
    else if (word == ";")
      declare();
    else if (word == "}")
      scopes_.resize(std::max<size_t>(1, scopes_.size() - 1));
    else
      return head_.push_back(word);
    head_.clear();
  }

  bool says(llvm::StringRef word) const { return llvm::is_contained(head_, word); }
  bool isExported() const {
    return !scopes_.back().isInternal && scopes_.back().className.empty() && !says("static") &&
           !says("inline") && !says("__forceinline__") && !says("constexpr");
  }

  void openBrace() {
    const bool isInternal = scopes_.back().isInternal;
    if (says("namespace") || (head_.size() == 2 && says("extern")))
      return scopes_.push_back({"", isInternal || head_.back() == "namespace"});
    if (const std::optional<size_t> name = functionNameIn(head_)) {
      defineFunction(*name);
    } else if (says("=")) {
      declare();
    } else {
      const auto key = llvm::find_if(
          llvm::reverse(head_), [](llvm::StringRef word) { return word == "class" || word == "struct"; });
      if (key != head_.rend() && key != head_.rbegin() && !says("enum"))
        return scopes_.push_back({*std::prev(key), isInternal});
    }
    bodyDepth_ = 1;
  }

  void defineFunction(size_t at) {
    const llvm::StringRef name = head_[at];
    Words before = Words(head_).take_front(at);
    if (!before.empty() && before.back() == "~") before = before.drop_back();
    const bool isQualified = before.size() >= 2 && before.back() == "::" && isName(before.drop_back().back());
    if (!isQualified) outline_.defined.push_back(idOf(name));
    if (name == "main" && !isQualified) {
      outline_.definesMain = true;
      return;
    }
    // Without a type or a class before it, it is a macro, such as a test's.
    if (!isExported() || before.empty()) return;
    Export::Kind kind = says("__device__") ? Export::Kind::DeviceFunction : Export::Kind::HostFunction;
    if (says("__global__")) kind = Export::Kind::Kernel;
    outline_.exports.push_back({idOf(name), isQualified ? idOf(before.drop_back().back()) : 0, kind});
  }

  void declare() {
    if (says("typedef") || says("using") || says("static_assert")) return;
    if (const std::optional<size_t> name = functionNameIn(head_)) {
      if (says("default") || says("delete")) return;
      outline_.declared.push_back(idOf(head_[*name]));
      return;
    }
    const NameId name = idOf(variableNameIn(head_));
    if (name == 0 || says("__shared__")) return;
    if (says("extern") && !says("="))
      outline_.declared.push_back(name);
    else if (isExported())
      outline_.exports.push_back({name, 0, Export::Kind::Variable});
  }

  LinkOutline outline_;
  /// The words of the declaration that is being read.
  std::vector<llvm::StringRef> head_;
  std::vector<Scope> scopes_{Scope()};
  int bodyDepth_ = 0;
  bool isInDirective_ = false;
  llvm::StringRef last_;
  llvm::StringRef beforeLast_;
};

std::string cacheKeyOf(const std::string& directory) { return "link outlines " + directory; }

} // namespace

LinkOutline LinkOutline::of(const std::string& text) { return LinkScanner().run(text); }

bool LinkOutline::mentions(NameId name) const { return std::ranges::binary_search(mentioned, name); }
bool LinkOutline::defines(NameId name) const { return std::ranges::binary_search(defined, name); }

LinkOutlines::Directory& LinkOutlines::directoryOf(llvm::StringRef canonicalFile) {
  const auto [known, isNew] = directories_.try_emplace(llvm::sys::path::parent_path(canonicalFile).str());
  if (isNew && cache_ != nullptr)
    if (const std::optional<Cache::Entry> entry = cache_->load(cacheKeyOf(known->first)))
      known->second.files = fromBytes<std::vector<Stored>>(entry->payload).value_or(std::vector<Stored>());
  return known->second;
}

const LinkOutline& LinkOutlines::of(llvm::StringRef canonicalFile) {
  const auto [known, isNew] = outlines_.try_emplace(canonicalFile);
  if (!isNew) return known->second;
  const std::optional<std::string> text = llvm::expectedToOptional(readSource(canonicalFile));
  if (!text) return known->second;

  Directory& directory = directoryOf(canonicalFile);
  auto stored = std::ranges::find(directory.files, canonicalFile, &Stored::file);
  if (stored == directory.files.end()) stored = directory.files.insert(stored, {canonicalFile.str()});
  if (const uint64_t digest = llvm::xxh3_64bits(*text); std::exchange(stored->digest, digest) != digest) {
    stored->outline = LinkOutline::of(*text);
    directory.hasChanged = true;
  }
  known->second = stored->outline;
  return known->second;
}

void LinkOutlines::set(llvm::StringRef canonicalFile, const std::string& text) {
  outlines_[canonicalFile] = LinkOutline::of(text);
}

void LinkOutlines::saveToCache() const {
  if (cache_ == nullptr) return;
  for (const auto& [path, directory] : directories_)
    if (directory.hasChanged) cache_->save(cacheKeyOf(path), "", toBytes(directory.files));
}

} // namespace cudalint
