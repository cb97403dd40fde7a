#include "frontend/configure/BranchTrials.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/ModuleLoader.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

/// The macros that a trial sets itself.
bool describesArchitecture(llvm::StringRef name) {
  return llvm::is_contained({"__CUDA_ARCH__", "__CUDA_ARCH_SPECIFIC__", "__CUDA_ARCH_FAMILY_SPECIFIC__"},
                            name) ||
         name.starts_with("__CUDA_ARCH_FEAT_");
}

std::string directiveDefining(llvm::StringRef definition) {
  const auto [name, value] = definition.split('=');
  return ("#define " + name + " " + (definition.contains('=') ? value : "1") + "\n").str();
}

using Names = llvm::SetVector<llvm::StringRef>;

/// Adds the names in the macro's body to `names`.
std::string directiveDefining(llvm::StringRef name, const clang::MacroInfo& macro,
                              const clang::Preprocessor& preprocessor, Names& names) {
  std::string text = ("#define " + name).str();
  if (macro.isFunctionLike()) {
    const auto parameters = llvm::map_range(macro.params(), [](const clang::IdentifierInfo* parameter) {
      return parameter->isStr("__VA_ARGS__") ? "..." : parameter->getName();
    });
    text += "(" + llvm::join(parameters, ",") + ")";
  }
  for (const clang::Token& token : macro.tokens()) {
    text += " " + preprocessor.getSpelling(token);
    if (token.is(clang::tok::identifier)) names.insert(token.getIdentifierInfo()->getName());
  }
  return text + "\n";
}

class ForeignFileEraser final : public clang::PPCallbacks {
public:
  explicit ForeignFileEraser(clang::SourceManager& sources) : sources_(sources) {}

  void InclusionDirective(clang::SourceLocation, const clang::Token&, llvm::StringRef, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef,
                          llvm::StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    if (file && !sources_.isFileOverridden(&file->getFileEntry()))
      sources_.overrideFileContents(*file, llvm::MemoryBufferRef("", ""));
  }

private:
  clang::SourceManager& sources_;
};

void copySearchPaths(clang::HeaderSearch& from, clang::HeaderSearch& to) {
  std::vector<clang::DirectoryLookup> directories;
  for (const clang::DirectoryLookup& directory : from.search_dir_range())
    directories.push_back(directory);
  const auto quoted = std::distance(from.quoted_dir_begin(), from.quoted_dir_end());
  const auto angled = std::distance(from.angled_dir_begin(), from.angled_dir_end());
  to.SetSearchPaths(std::move(directories), quoted, quoted + angled, llvm::DenseMap<unsigned, unsigned>());
}

} // namespace

BranchTrials::BranchTrials(ParsedUnit& unit) : unit_(unit) {
  for (const std::string& path : unit.userFiles())
    if (const auto text = unit.compiler().getVirtualFileSystem().getBufferForFile(path)) {
      mentionsArchitecture_ |= (*text)->getBuffer().contains("__CUDA_ARCH");
      unread_.emplace_back(path, (*text)->getBuffer());
    }
}

llvm::ArrayRef<Branch> BranchTrials::branches() {
  for (auto& [path, text] : std::exchange(unread_, {}))
    branches_.addFile(path, std::move(text));
  return branches_.all();
}

const llvm::BitVector& BranchTrials::takenWith(const std::vector<std::string>& macros) {
  const auto [known, isNew] = taken_.try_emplace(macros);
  if (!isNew) return known->second;
  if (!predefinitions_) predefinitions_ = predefinitions();
  std::string text;
  for (const std::string& macro : macros)
    text += directiveDefining(macro);
  return known->second = preprocess(text + *predefinitions_);
}

std::string BranchTrials::predefinitions() {
  Names names;
  for (const Branch& branch : branches()) {
    names.insert_range(branch.testedNames);
    for (const MacroDefinition& definition : branch.definitions)
      names.insert_range(llvm::make_filter_range(definition.body, isIdentifier));
  }
  clang::Preprocessor& parsed = unit_.compiler().getPreprocessor();
  std::string text;
  for (size_t at = 0; at < names.size(); ++at) {
    const clang::MacroInfo* macro = parsed.getMacroInfo(parsed.getIdentifierInfo(names[at]));
    if (macro != nullptr && !macro->isBuiltinMacro() && !unit_.isUserCode(macro->getDefinitionLoc()) &&
        !describesArchitecture(names[at]))
      text += directiveDefining(names[at], *macro, parsed, names);
  }
  std::string includes;
  for (llvm::StringRef flag : unit_.setup().flags) {
    if (flag.consume_front("-D"))
      text += directiveDefining(flag);
    else if (flag.consume_front("-U"))
      text += ("#undef " + flag + "\n").str();
    else if (flag.consume_front("-include"))
      includes += ("#include \"" + flag + "\"\n").str();
  }
  return text + includes;
}

llvm::BitVector BranchTrials::preprocess(const std::string& predefinitions) {
  clang::CompilerInstance& compiler = unit_.compiler();
  clang::FileManager& files = compiler.getFileManager();
  llvm::BitVector taken(branches().size());
  const clang::OptionalFileEntryRef main = files.getOptionalFileRef(unit_.setup().file);
  if (!main) return taken;

  clang::DiagnosticOptions diagnosticOptions;
  clang::IgnoringDiagConsumer ignorer;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), diagnosticOptions, &ignorer,
                                       /*ShouldOwnClient=*/false);
  diagnostics.setSuppressAllDiagnostics(true);
  clang::SourceManager sources(diagnostics, files);
  for (const Skeleton& skeleton : branches_.skeletons())
    if (const clang::OptionalFileEntryRef file = files.getOptionalFileRef(skeleton.file))
      sources.overrideFileContents(*file, llvm::MemoryBufferRef(skeleton.text, skeleton.file));
  sources.setMainFileID(sources.createFileID(*main, {}, clang::SrcMgr::C_User));

  clang::HeaderSearch search(compiler.getHeaderSearchOpts(), sources, diagnostics, compiler.getLangOpts(),
                             &compiler.getTarget());
  copySearchPaths(compiler.getPreprocessor().getHeaderSearchInfo(), search);
  const clang::PreprocessorOptions options;
  clang::TrivialModuleLoader modules;
  clang::Preprocessor preprocessor(options, diagnostics, compiler.getLangOpts(), sources, search, modules);
  preprocessor.Initialize(compiler.getTarget());
  preprocessor.setPredefines(predefinitions);
  preprocessor.addPPCallbacks(std::make_unique<ForeignFileEraser>(sources));
  preprocessor.EnterMainSourceFile();
  for (clang::Token token; preprocessor.Lex(token), token.isNot(clang::tok::eof);) {
    unsigned index = 0;
    if (token.is(clang::tok::numeric_constant) &&
        llvm::to_integer(llvm::StringRef(token.getLiteralData(), token.getLength()), index) &&
        index < taken.size())
      taken.set(index);
  }
  return taken;
}

} // namespace cudalint
