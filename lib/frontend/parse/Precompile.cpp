#include "frontend/parse/Precompile.h"

#include "frontend/parse/Parse.h"

#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/SmallVectorMemoryBuffer.h>

namespace cudalint {
namespace {

/// The offset in the main file of the `#include` that leads to `location`; zero if none does.
unsigned offsetOfInclude(clang::SourceLocation location, const clang::SourceManager& sources) {
  for (location = sources.getFileLoc(location); location.isValid();) {
    const auto [file, offset] = sources.getDecomposedLoc(location);
    if (file == sources.getMainFileID()) return offset;
    location = sources.getIncludeLoc(file);
  }
  return 0;
}

/// A precompiled header does not keep what `#pragma push_macro` has put aside.
class PushedMacros final : public clang::PPCallbacks {
public:
  PushedMacros(Parse& parse, std::vector<clang::SourceLocation>& pushes) : parse_(parse), pushes_(pushes) {}

  void PragmaDirective(clang::SourceLocation hash, clang::PragmaIntroducerKind) override {
    if (!parse_.isUserCode(hash)) return;
    const clang::SourceManager& sources = parse_.compiler().getSourceManager();
    const auto [file, offset] = sources.getDecomposedSpellingLoc(hash);
    const llvm::StringRef line = sources.getBufferData(file).substr(offset).split('\n').first;
    if (line.contains("push_macro")) pushes_.push_back(hash);
    if (line.contains("pop_macro") && !pushes_.empty()) pushes_.pop_back();
  }

private:
  Parse& parse_;
  std::vector<clang::SourceLocation>& pushes_;
};

class Writer final : public clang::PCHGenerator {
public:
  Writer(Parse& parse, Preamble& preamble)
      : PCHGenerator(parse.compiler().getPreprocessor(), parse.compiler().getModuleCache(), "", "",
                     std::make_shared<clang::PCHBuffer>(), parse.compiler().getCodeGenOpts(), {},
                     // Those that the parse forgives.
                     /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false),
        parse_(parse), preamble_(preamble) {
    getPreprocessor().addPPCallbacks(std::make_unique<PushedMacros>(parse, pushes_));
  }

  /// The first error settles the matter.
  bool HandleTopLevelDecl(clang::DeclGroupRef) override { return parse_.errors().empty(); }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    clang::Sema& sema = parse_.compiler().getSema();
    if (parse_.fatalError()) noteError(parse_.fatalError()->location);
    if (!pushes_.empty()) noteError(pushes_.front());
    // Clang tells these only at the end of the whole file, and a precompiled header does not keep them.
    for (const auto& [function, diagnostics] : sema.DeviceDeferredDiags)
      for (const auto& [location, diagnostic] : diagnostics)
        if (parse_.isUserCode(location) && parse_.wouldBeError(diagnostic.getDiagID())) noteError(location);
    if (!parse_.errors().empty() || preamble_.facts.errorOffset) return;
    // Each of these would be read back at the end of every parse, for the sake of such diagnostics.
    sema.DeclsToCheckForDeferredDiags.remove_if(
        [&](const clang::Decl* declaration) { return !parse_.isUserCode(declaration->getLocation()); });

    preamble_.facts.counter = getPreprocessor().getCounterValue();
    PCHGenerator::HandleTranslationUnit(context);
    if (!isComplete()) return;
    for (const clang::Decl* declaration : parse_.topLevelDeclarations())
      if (parse_.isUserCode(declaration->getLocation()))
        preamble_.facts.declarations.push_back(getWriter().getDeclID(declaration).getRawValue());
    preamble_.storage = std::make_shared<llvm::SmallVectorMemoryBuffer>(std::move(getPCH()),
                                                                        /*RequiresNullTerminator=*/false);
    preamble_.precompiled = preamble_.storage->getBuffer();
  }

  void noteError(clang::SourceLocation location) {
    const unsigned offset = offsetOfInclude(location, parse_.compiler().getSourceManager());
    preamble_.facts.errorOffset = std::min(offset, preamble_.facts.errorOffset.value_or(offset));
  }

private:
  Parse& parse_;
  Preamble& preamble_;
  std::vector<clang::SourceLocation> pushes_;
};

class Action final : public clang::ASTFrontendAction {
public:
  Action(Parse& parse, Preamble& preamble) : parse_(parse), preamble_(preamble) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&, llvm::StringRef) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(parse_.start([] {}));
    auto writer = std::make_unique<Writer>(parse_, preamble_);
    writer_ = writer.get();
    consumers.push_back(std::move(writer));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  void EndSourceFileAction() override {
    if (!parse_.errors().empty()) writer_->noteError(parse_.errors().front().origin);
    preamble_.facts.userFiles = parse_.userFiles();
    llvm::erase(preamble_.facts.userFiles, parse_.pathOf(preamble_.path));
    preamble_.facts.openedNames = parse_.openedNames();
  }

private:
  Parse& parse_;
  Preamble& preamble_;
  Writer* writer_ = nullptr;
};

} // namespace

bool precompile(const CompileSetup& setup, Preamble& preamble) {
  CompileSetup own = setup;
  own.file = preamble.path;
  own.contents = preamble.text;
  FileLog log;
  std::optional<Invocation> invocation = llvm::expectedToOptional(makeInvocation(own, nullptr, &log));
  if (!invocation) return false;
  // Otherwise every parse would instantiate what the headers themselves use.
  invocation->options->getLangOpts().PCHInstantiateTemplates = true;
  invocation->options->getLangOpts().CompilingPCH = true;

  const InheritedSpaces none;
  Parse parse(own, none, std::move(*invocation), nullptr);
  Action action(parse, preamble);
  parse.compiler().ExecuteAction(action);
  preamble.facts.stamps = log.stamps();
  return preamble.storage || preamble.facts.errorOffset;
}

} // namespace cudalint
