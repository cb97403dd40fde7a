#include "frontend/setup/SourceOutline.h"

#include "frontend/setup/SourceText.h"

#include <clang/Basic/TokenKinds.h>
#include <clang/Lex/DependencyDirectivesScanner.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace cudalint {
namespace {

namespace scan = clang::dependency_directives_scan;
using Words = llvm::ArrayRef<llvm::StringRef>;

/// Ordered so that `and` is the minimum and `or` the maximum.
enum class Truth : uint8_t { No, Maybe, Yes };

Truth negation(Truth truth) { return static_cast<Truth>(2 - static_cast<int>(truth)); }

Truth truthOfName(llvm::StringRef name) {
  if (llvm::is_contained({"1", "__CUDACC__", "__cplusplus", "__linux__"}, name)) return Truth::Yes;
  if (llvm::is_contained({"0", "_WIN32", "_WIN64", "WIN32", "WIN64", "_MSC_VER", "__APPLE__", "__HIPCC__",
                          "__HIP_PLATFORM_AMD__", "__CUDACC_RTC__"},
                         name))
    return Truth::No;
  return Truth::Maybe;
}

/// Reads alternatives of single names, such as `defined(_WIN32) || !defined __linux__`; all else is Maybe.
Truth truthOf(Words condition) {
  const Words first = condition.take_until([](llvm::StringRef word) { return word == "||"; });
  if (llvm::count(first, "(") != llvm::count(first, ")")) return Truth::Maybe;
  llvm::SmallVector<llvm::StringRef> term(first);
  llvm::erase_if(term, [](llvm::StringRef word) { return llvm::is_contained({"defined", "(", ")"}, word); });
  Truth truth = Truth::Maybe;
  if (term.size() == 1) truth = truthOfName(term[0]);
  if (term.size() == 2 && term[0] == "!") truth = negation(truthOfName(term[1]));
  return first.size() == condition.size() ? truth
                                          : std::max(truth, truthOf(condition.drop_front(first.size() + 1)));
}

class DirectiveScanner {
public:
  explicit DirectiveScanner(llvm::StringRef text) : text_(text) {}

  SourceOutline run() && {
    llvm::SmallVector<scan::Token> tokens;
    llvm::SmallVector<scan::Directive> directives;
    // What comes before a malformed directive is still of use, and the parse will report that one.
    (void)clang::scanSourceForDependencyDirectives(text_, tokens, directives);
    for (size_t at = 0; at < directives.size(); ++at) {
      if (at + 1 < directives.size() && isGuard(directives[at], directives[at + 1]))
        open(Truth::Yes);
      else
        read(directives[at]);
    }
    return std::move(outline_);
  }

private:
  struct Conditional {
    Truth branch;
    Truth earlierBranches;
  };

  /// The words after the directive's name.
  llvm::SmallVector<llvm::StringRef> operandsOf(const scan::Directive& directive) const {
    llvm::SmallVector<llvm::StringRef> words;
    for (const scan::Token& token :
         llvm::drop_begin(directive.Tokens, std::min<size_t>(2, directive.Tokens.size())))
      if (token.isNot(clang::tok::eod)) words.push_back(text_.substr(token.Offset, token.Length));
    return words;
  }

  bool isGuard(const scan::Directive& test, const scan::Directive& next) const {
    if (!open_.empty() || next.Kind != scan::pp_define) return false;
    const auto tested = operandsOf(test);
    const auto defined = operandsOf(next);
    const bool isNegative = test.Kind == scan::pp_ifndef ||
                            (test.Kind == scan::pp_if && Words(tested).take_front() == Words("!"));
    return isNegative && !defined.empty() && llvm::is_contained(tested, defined.front());
  }

  void read(const scan::Directive& directive) {
    switch (directive.Kind) {
    case scan::pp_if:
    case scan::pp_ifdef: return open(truthOf(operandsOf(directive)));
    case scan::pp_ifndef: return open(negation(truthOf(operandsOf(directive))));
    case scan::pp_elif:
    case scan::pp_elifdef: return startBranch(truthOf(operandsOf(directive)));
    case scan::pp_elifndef: return startBranch(negation(truthOf(operandsOf(directive))));
    case scan::pp_else: return startBranch(Truth::Yes);
    case scan::pp_endif:
      if (!open_.empty()) open_.pop_back();
      return;
    case scan::pp_include: return addInclude(operandsOf(directive));
    case scan::pp_define:
      outline_.definesKernelMacro |= llvm::is_contained(operandsOf(directive), "__global__");
      return;
    default: return;
    }
  }

  void open(Truth truth) { open_.push_back({truth, Truth::No}); }

  void startBranch(Truth truth) {
    if (open_.empty()) return;
    Conditional& current = open_.back();
    current.earlierBranches = std::max(current.earlierBranches, current.branch);
    current.branch = std::min(truth, negation(current.earlierBranches));
  }

  void addInclude(Words operands) {
    Truth isActive = Truth::Yes;
    for (const Conditional& conditional : open_)
      isActive = std::min(isActive, conditional.branch);
    if (isActive == Truth::No || operands.empty()) return;
    const llvm::StringRef name = operands.front();
    if (name.size() > 2 && (name.front() == '<' || name.front() == '"'))
      outline_.includes.push_back(
          {llvm::sys::path::convert_to_slash(name.drop_front().drop_back(), llvm::sys::path::Style::windows),
           name.front() == '<', isActive == Truth::Maybe});
  }

  llvm::StringRef text_;
  std::vector<Conditional> open_;
  SourceOutline outline_;
};

/// Whether the text after some occurrence of the word passes the test.
bool hasWord(llvm::StringRef text, llvm::StringRef word, llvm::function_ref<bool(llvm::StringRef)> test) {
  for (size_t at = text.find(word); at != llvm::StringRef::npos; at = text.find(word, at + 1)) {
    const bool startsWord = at == 0 || (!llvm::isAlnum(text[at - 1]) && text[at - 1] != '_');
    const llvm::StringRef line = text.slice(text.rfind('\n', at) + 1, at);
    if (startsWord && !line.contains("//") && test(text.substr(at + word.size()))) return true;
  }
  return false;
}

bool bodyFollows(llvm::StringRef rest) { return rest.substr(rest.find_first_of(";{")).starts_with("{"); }

} // namespace

SourceOutline SourceOutline::of(const std::string& text) {
  const auto isDefinition = [](llvm::StringRef rest) {
    return rest.ltrim().starts_with("(") && bodyFollows(rest);
  };
  SourceOutline outline = DirectiveScanner(text).run();
  outline.definesMain = hasWord(text, "main", isDefinition);
  outline.definesKernel = hasWord(text, "__global__", bodyFollows);
  outline.launchesKernel = llvm::StringRef(text).contains("<<<");
  return outline;
}

const SourceOutline& SourceOutlines::of(llvm::StringRef canonicalFile) {
  const auto [known, isNew] = outlines_.try_emplace(canonicalFile);
  if (isNew)
    if (const auto text = llvm::expectedToOptional(readSource(canonicalFile)))
      known->second = SourceOutline::of(*text);
  return known->second;
}

void SourceOutlines::set(llvm::StringRef canonicalFile, const std::string& text) {
  outlines_[canonicalFile] = SourceOutline::of(text);
}

} // namespace cudalint
