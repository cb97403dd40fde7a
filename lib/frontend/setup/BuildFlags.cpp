// Translation goes by an allow-list. A database belongs to the repository, so no flag of it may reach Clang
// unless it is known to be harmless: others load plugins, write files or turn warnings into errors.
#include "frontend/setup/BuildFlags.h"

#include "frontend/setup/Paths.h"
#include "frontend/setup/SourceText.h"
#include "frontend/setup/TargetFlags.h"
#include "frontend/setup/ToolkitSearch.h"

#include <clang/Basic/LangStandard.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <array>

namespace cudalint {
namespace {

using Kind = SearchDirectory::Kind;
using Words = llvm::ArrayRef<std::string>;

enum class Meaning : uint8_t {
  Directory,
  Define,
  Undefine,
  ForcedInclude,
  Standard,
  Architecture,
  Code,
  GeneratedCode,
  RelocatableCode,
  DefaultStream,
  ToolkitRoot,
  OptionsFile,
  HostFlags,
  /// Listed so that its value is not taken for a flag, as in `-Xptxas -arch=sm_50`.
  Dropped,
};

/// Each takes a value, as the next word or after `=`.
struct Option {
  /// Separated by spaces.
  llvm::StringRef spellings;
  Meaning meaning;
  /// A spelling that the value may also follow directly.
  llvm::StringRef joined = "";
  Kind kind = Kind::Ordinary;
};

constexpr std::array kOptions = std::to_array<Option>({
    {"-o --output-file -MF -MT -MQ --dependency-output -x --x -ccbin --compiler-bindir -t --threads "
     "-Xptxas --ptxas-options -Xcudafe -Xcicc -Xnvlink --nvlink-options -Xlinker --linker-options -Xfatbin "
     "-Xarchive --archive-options -Xassembler -Xcuda-ptxas -Xcuda-fatbinary -Xarch_host -mllvm -run-args "
     "--run-args -include-pch -isystem-after -load -plugin -add-plugin",
     Meaning::Dropped},
    {"-I --include-path --include-directory", Meaning::Directory, "-I"},
    {"-iquote", Meaning::Directory, "-iquote", Kind::Quote},
    {"-isystem --system-include -cxx-isystem", Meaning::Directory, "-isystem", Kind::System},
    {"-idirafter --include-directory-after", Meaning::Directory, "-idirafter", Kind::After},
    {"-D --define-macro", Meaning::Define, "-D"},
    {"-U --undefine-macro", Meaning::Undefine, "-U"},
    {"-include --include --pre-include -imacros", Meaning::ForcedInclude, "-include"},
    {"-std --std", Meaning::Standard},
    {"-arch --gpu-architecture", Meaning::Architecture},
    {"-code --gpu-code", Meaning::Code},
    {"-gencode --generate-code --cuda-gpu-arch --offload-arch", Meaning::GeneratedCode},
    {"-rdc --relocatable-device-code", Meaning::RelocatableCode},
    {"-default-stream --default-stream -fgpu-default-stream", Meaning::DefaultStream},
    {"--cuda-path", Meaning::ToolkitRoot},
    {"-optf --options-file", Meaning::OptionsFile, "@"},
    {"-Xcompiler --compiler-options", Meaning::HostFlags, "-Wp,"},
});

constexpr llvm::StringLiteral kRelocatableMacro = "__CUDACC_RDC__=1";
constexpr llvm::StringLiteral kPerThreadMacro = "CUDA_API_PER_THREAD_DEFAULT_STREAM=1";

/// Options without a value, and the macros that they define.
constexpr std::array kSwitches = std::to_array<std::pair<llvm::StringRef, llvm::StringRef>>({
    {"-dc --device-c -fgpu-rdc", kRelocatableMacro},
    {"-G --device-debug", "__CUDACC_DEBUG__=1"},
    {"-ewp --extensible-whole-program", "__CUDACC_EWP__=1"},
    {"-fopenmp -fopenmp=libomp -fopenmp=libgomp -openmp", "_OPENMP=201511"},
});

constexpr unsigned kMaxNesting = 8;

/// If `words` start with this option, removes it and returns its value.
std::optional<llvm::StringRef> takeValue(const Option& option, Words& words) {
  for (llvm::StringRef spelling : llvm::split(option.spellings, ' ')) {
    llvm::StringRef rest = words.front();
    if (!rest.consume_front(spelling) || (!rest.empty() && rest.front() != '=')) continue;
    words = words.drop_front();
    if (!rest.empty()) return rest.drop_front();
    return words.empty() ? llvm::StringRef() : llvm::StringRef(words.consume_front());
  }
  if (option.joined.empty() || !words.front().starts_with(option.joined)) return std::nullopt;
  return llvm::StringRef(words.consume_front()).drop_front(option.joined.size());
}

/// As nvcc does: not at `\,`, nor between double quotes.
std::vector<std::string> splitAtCommas(llvm::StringRef value) {
  std::vector<std::string> items(1);
  for (bool isQuoted = false; !value.empty(); value = value.drop_front()) {
    isQuoted ^= value.front() == '"';
    if (value.front() == ',' && !isQuoted) {
      items.emplace_back();
      continue;
    }
    if (value.starts_with("\\,")) value = value.drop_front();
    items.back() += value.front();
  }
  return items;
}

llvm::StringRef macroName(llvm::StringRef definition) {
  return definition.take_while([](char character) { return llvm::isAlnum(character) || character == '_'; });
}

/// Tells nvcc's `-DA=1,B=2` from Clang's `-DSHAPE=1,2` and `-DTYPES=int,float`.
bool looksLikeMacroList(Words items) {
  const bool firstHasValue = llvm::StringRef(items.front()).contains('=');
  return llvm::all_of(items, [&](llvm::StringRef item) {
    const llvm::StringRef name = macroName(item);
    if (name.empty() || llvm::isDigit(name.front())) return false;
    return name == item ? !firstHasValue : item[name.size()] == '=';
  });
}

/// NDEBUG would delete the asserts that the analysis learns from. The rest are the compiler's to define.
bool isWithheld(llvm::StringRef name) {
  return llvm::is_contained({"", "NDEBUG", "__CUDA_ARCH__", "__CUDA_ARCH_LIST__", "__NVCC__", "__DATE__",
                             "__TIME__", "__TIMESTAMP__"},
                            name) ||
         name == "__CUDACC__" || name.starts_with("__CUDACC_VER_");
}

/// The source is read as on Linux, where the headers that these macros lead to are missing.
bool namesWindows(llvm::StringRef name) {
  return llvm::is_contained({"WIN32", "_WIN32", "WIN64", "_WIN64", "_WINDOWS"}, name);
}

void respellMsvcOption(std::string& word) {
  static constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> kSpellings[] = {
      {"/D", "-D"},        {"/U", "-U"},          {"/I", "-I"},       {"/external:I", "-isystem"},
      {"/FI", "-include"}, {"-FI", "-include"},   {"/std:", "-std="}, {"-external:I", "-isystem"},
      {"-std:", "-std="},  {"/openmp", "-openmp"}};
  for (const auto& [msvc, gcc] : kSpellings)
    if (word.starts_with(msvc)) word.replace(0, msvc.size(), gcc);
}

class Translator {
public:
  explicit Translator(const CompileCommand& command) : command_(command) {}

  BuildFlags run() && {
    if (command_.isNvcc() && llvm::sys::path::has_parent_path(command_.compiler))
      flags_.toolkitRoot = toolkitRootOf(resolve(command_.compiler));
    read(command_.arguments, 0);
    flags_.targets = targets_.targets();
    return std::move(flags_);
  }

private:
  void read(Words arguments, unsigned nesting) {
    // These only pass the next word on, and that word faces the allow-list like any other.
    std::vector<std::string> unwrapped = arguments.vec();
    llvm::erase_if(unwrapped,
                   [](llvm::StringRef word) { return word == "-Xclang" || word == "-Xpreprocessor"; });
    if (command_.isFromWindows) llvm::for_each(unwrapped, respellMsvcOption);
    for (Words words = unwrapped; !words.empty();)
      if (!readOption(words, nesting)) readSwitch(words.consume_front());
  }

  void readSwitch(llvm::StringRef word) {
    for (const auto& [spellings, macro] : kSwitches)
      if (llvm::is_contained(llvm::split(spellings, ' '), word)) setOptionMacro(macro, true);
  }

  void setOptionMacro(llvm::StringRef macro, bool isDefined) {
    llvm::erase(flags_.optionMacros, macro);
    if (isDefined) flags_.optionMacros.push_back(macro.str());
  }

  bool readOption(Words& words, unsigned nesting) {
    for (const Option& option : kOptions) {
      const auto value = takeValue(option, words);
      if (!value) continue;
      for (const std::string& item : itemsOf(option.meaning, *value))
        if (!item.empty()) apply(option, item, nesting);
      return true;
    }
    return false;
  }

  /// nvcc reads a value as a list and Clang does not. Where no compiler is named, the value must show which.
  std::vector<std::string> itemsOf(Meaning meaning, llvm::StringRef value) const {
    std::vector<std::string> items = splitAtCommas(value);
    // The items of `-Xcompiler -include,a.h` are the words of one command line.
    if (meaning == Meaning::HostFlags) return {llvm::join(items, " ")};
    if (command_.isNvcc()) return items;
    const bool isMacro = meaning == Meaning::Define || meaning == Meaning::Undefine;
    if (command_.compiler.empty() &&
        (items.size() == 1 || (isMacro ? looksLikeMacroList(items) : !llvm::sys::fs::exists(resolve(value)))))
      return items;
    return {value.str()};
  }

  void apply(const Option& option, llvm::StringRef value, unsigned nesting) {
    switch (option.meaning) {
    case Meaning::Directory: return addDirectory(option.kind, resolve(value));
    case Meaning::Define: return addMacro("-D", value);
    case Meaning::Undefine: return addMacro("-U", value);
    case Meaning::ForcedInclude: return addForcedInclude(value);
    case Meaning::Standard: return setStandard(value);
    case Meaning::Architecture: return targets_.setArchitecture(value);
    case Meaning::Code: return targets_.addCode(value);
    case Meaning::GeneratedCode: return targets_.addGenerated(value);
    case Meaning::RelocatableCode: return setOptionMacro(kRelocatableMacro, value == "true");
    case Meaning::DefaultStream: return setOptionMacro(kPerThreadMacro, value == "per-thread");
    case Meaning::ToolkitRoot: flags_.toolkitRoot = resolve(value); return;
    case Meaning::OptionsFile: return readOptionsFile(resolve(value), nesting);
    case Meaning::HostFlags: return readHostFlags(value, nesting);
    case Meaning::Dropped: return;
    }
  }

  void addDirectory(Kind kind, std::string path) {
    // The chosen toolkit's headers must not mix with another's, and libstdc++ needs /usr/include to come
    // last.
    if (path == "/usr/include" || isToolkitIncludeDirectory(path)) return;
    // PyTorch names its own headers with -I, but they are not the user's to fix.
    if (llvm::StringRef(path).contains("/site-packages/") ||
        llvm::StringRef(path).contains("/dist-packages/"))
      kind = Kind::System;
    flags_.directories.push_back({kind, std::move(path)});
  }

  void addMacro(llvm::StringRef flag, llvm::StringRef definition) {
    const llvm::StringRef name = macroName(definition);
    if (!isWithheld(name) && !(command_.isFromWindows && namesWindows(name)))
      flags_.macros.push_back((flag + definition).str());
  }

  void addForcedInclude(llvm::StringRef name) {
    const std::string path = resolve(name);
    flags_.forcedIncludes.push_back(llvm::sys::fs::is_regular_file(path) ? path : name.str());
  }

  /// Clang does not start with a standard of C, or with one that it does not know.
  void setStandard(llvm::StringRef standard) {
    const clang::LangStandard* known = clang::LangStandard::getLangStandardForName(standard);
    if (known && known->getLanguage() == clang::Language::CXX) flags_.standard = standard.str();
  }

  void readOptionsFile(const std::string& path, unsigned nesting) {
    if (nesting >= kMaxNesting || llvm::is_contained(optionsFiles_, path)) return;
    optionsFiles_.push_back(path);
    llvm::Expected<std::string> text = readText(path);
    if (text)
      read(splitOptions(*text, command_.isFromWindows), nesting + 1);
    else
      flags_.remarks.push_back(llvm::toString(text.takeError()) + "; going on without the flags in it");
  }

  void readHostFlags(llvm::StringRef value, unsigned nesting) {
    if (nesting < kMaxNesting) read(splitOptions(value, command_.isFromWindows), nesting + 1);
  }

  std::string resolve(llvm::StringRef path) const { return command_.resolve(path.trim('"')); }

  const CompileCommand& command_;
  BuildFlags flags_;
  TargetFlags targets_;
  std::vector<std::string> optionsFiles_;
};

const char* flagOf(Kind kind) {
  switch (kind) {
  case Kind::Quote: return "-iquote";
  case Kind::Ordinary: return "-I";
  case Kind::System: return "-isystem";
  case Kind::After: return "-idirafter";
  }
  llvm_unreachable("every kind has a flag");
}

} // namespace

BuildFlags BuildFlags::of(const CompileCommand& command) { return Translator(command).run(); }

void BuildFlags::append(const BuildFlags& later) {
  llvm::append_range(directories, later.directories);
  llvm::append_range(macros, later.macros);
  llvm::append_range(forcedIncludes, later.forcedIncludes);
  llvm::append_range(ownHeaders, later.ownHeaders);
  llvm::append_range(optionMacros, later.optionMacros);
  llvm::append_range(respellings, later.respellings);
  llvm::append_range(remarks, later.remarks);
  if (!later.standard.empty()) standard = later.standard;
  if (!later.targets.architectures.empty()) targets = later.targets;
  if (!later.toolkitRoot.empty()) toolkitRoot = later.toolkitRoot;
}

std::vector<std::string> BuildFlags::clangFlags() const {
  std::vector<std::string> flags = macros;
  for (const SearchDirectory& directory : directories)
    flags.push_back(flagOf(directory.kind) + directory.path);
  for (const std::string& header : forcedIncludes)
    flags.push_back("-include" + header);
  for (const std::string& name : ownHeaders)
    flags.push_back("--no-system-header-prefix=" + name);
  if (!standard.empty()) flags.push_back("-std=" + standard);
  return flags;
}

} // namespace cudalint
