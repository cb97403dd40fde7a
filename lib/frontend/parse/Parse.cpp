#include "frontend/parse/Parse.h"

#include "frontend/parse/HalfAssignment.h"
#include "frontend/parse/KernelName.h"
#include "frontend/parse/SharedObjects.h"
#include "frontend/parse/SourceFiles.h"
#include "frontend/parse/StaticMembers.h"
#include "model/host/StatedSize.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTReader.h>

namespace cudalint {
namespace {

namespace diag = clang::diag;

/// Whether Clang, after this error, still builds the tree that nvcc would.
bool leavesTreeIntact(unsigned error, const clang::Sema& sema) {
  switch (error) {
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::err_pragma_loop_compatibility:
  case diag::err_requires_positive_value:
  case diag::err_missing_dependent_template_keyword:
  case diag::err_member_extra_qualification:
  case diag::err_template_param_shadow:
  // `__device__ __shared__` on a local variable.
  case diag::err_cuda_nonstatic_constdev:
  case diag::err_capture_bad_target: return true;
  // Calls from `__host__ __device__` code to the host's are checked once the whole file is parsed.
  case diag::err_ref_bad_target: return sema.CurContext->isTranslationUnit();
  default: return false;
  }
}

void attributeToInstantiation(CompileError& error, const clang::Sema& sema) {
  using Step = clang::Sema::CodeSynthesisContext;
  for (const Step& step : sema.CodeSynthesisContexts) {
    if (error.entity == nullptr) error.origin = step.PointOfInstantiation;
    if (step.Entity != nullptr) error.entity = step.Entity;
    const bool definesBody =
        step.Kind == Step::TemplateInstantiation || step.Kind == Step::DefiningSynthesizedFunction;
    if (definesBody && llvm::isa_and_nonnull<clang::FunctionDecl>(step.Entity))
      error.instantiation = step.Entity;
  }
}

class Consumer final : public clang::ASTConsumer {
public:
  Consumer(ParsedUnit& unit, ParseLimits& limits, std::function<void()> finished)
      : unit_(unit), limits_(limits), finished_(std::move(finished)) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      limits_.seeInstantiation(*declaration);
      if (unit_.isUserCode(declaration->getLocation()))
        adjustSharedObjects(*declaration);
      else
        hideRawHalfAssignment(*declaration);
    }
    return true;
  }

  void HandleTagDeclDefinition(clang::TagDecl* declaration) override {
    limits_.seeInstantiation(*declaration);
  }

  /// One from the preamble, which was adjusted when that was built.
  void HandleInterestingDecl(clang::DeclGroupRef) override {}

  /// Called when a use first asks for the body. One that counts as skipped is never instantiated.
  void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl* function) override {
    const std::string& glob = unit_.setup().kernelGlob;
    if (glob.empty() || !function->hasAttr<clang::CUDAGlobalAttr>()) return;
    const std::string name = nameWithArguments(*function);
    const clang::FunctionDecl* user = unit_.compiler().getSema().getCurFunctionDecl();
    const bool isLaunchedByKernel =
        user != nullptr && (user->hasAttr<clang::CUDAGlobalAttr>() || user->hasAttr<clang::CUDADeviceAttr>());
    // Reports spell a lambda's name in another way.
    if (!isNamed(name, glob) && !isLaunchedByKernel && !llvm::StringRef(name).contains("(lambda at "))
      function->setHasSkippedBody();
  }

  /// Called before each body is parsed.
  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    clang::FunctionDecl* function = declaration->getAsFunction();
    if (function == nullptr) return false;
    const bool runsOnDevice = function->hasAttr<clang::CUDADeviceAttr>();
    // nvcc only warns if such a function calls the host's. Clang drops the call, unless the caller is inline.
    if (runsOnDevice && function->hasAttr<clang::CUDAHostAttr>()) function->setImplicitlyInline();
    // No kernel can call a library's host functions, and they take much of a parse.
    if (runsOnDevice || unit_.isUserCode(function->getLocation())) return false;
    const clang::SourceManager& sources = unit_.compiler().getSourceManager();
    const llvm::StringRef file = sources.getFilename(sources.getFileLoc(function->getLocation()));
    return !file.starts_with(embeddedRoot) && !file.ends_with("/cuda_runtime.h");
  }

  void HandleTranslationUnit(clang::ASTContext&) override {
    clang::Sema& sema = unit_.compiler().getSema();
    // Sema has forgotten the file's scope, which instantiations need for declaring builtins.
    sema.TUScope = sema.getCurScope();
    finished_();
  }

private:
  ParsedUnit& unit_;
  ParseLimits& limits_;
  std::function<void()> finished_;
};

} // namespace

Parse::Parse(const CompileSetup& setup, const InheritedSpaces& spaces, Invocation invocation,
             const Preamble* preamble)
    : setup_(setup), preamble_(preamble), supplier_(*this, spaces), compiler_(std::move(invocation.options)) {
  compiler_.setVirtualFileSystem(std::move(invocation.files));
  compiler_.createDiagnostics(this, /*ShouldOwnClient=*/false);
  // After a fatal error, such as a missing header, Clang would include and instantiate nothing more.
  compiler_.getDiagnostics().setFatalsAsError(true);
  // For the disguise in SharedObjects.h.
  compiler_.getLangOpts().GPUAllowDeviceInit = true;
}

std::unique_ptr<clang::ASTConsumer> Parse::start(std::function<void()> finished) {
  clang::Preprocessor& preprocessor = compiler_.getPreprocessor();
  auto tracker = std::make_unique<FileTracker>(preprocessor, setup_);
  files_ = tracker.get();
  if (preamble_ != nullptr) {
    files_->addPrecompiled(preamble_->facts.userFiles, preamble_->facts.openedNames);
    if (preamble_->openGuard) {
      const clang::SourceManager& sources = compiler_.getSourceManager();
      const clang::PPConditionalInfo guard{
          .IfLoc = sources.getComposedLoc(sources.getMainFileID(), *preamble_->openGuard),
          .FoundNonSkip = true};
      preprocessor.setReplayablePreambleConditionalStack(guard, std::nullopt);
    }
    preprocessor.setCounterValue(preamble_->facts.counter);
    preprocessor.setSkipMainFilePreamble(preamble_->coveredBytes,
                                         /*StartOfLine=*/preamble_->coveredBytes == 0);
  }
  preprocessor.addPPCallbacks(std::move(tracker));
  preprocessor.setTokenWatcher([this](const clang::Token& token) { see(token); });
  return std::make_unique<Consumer>(*this, limits_, std::move(finished));
}

void Parse::see(const clang::Token& token) {
  // This is the very token that the parser is about to get.
  if (std::optional<CompileError> error = limits_.see(const_cast<clang::Token&>(token)))
    errors_.push_back(std::move(*error));
  if (token.is(clang::tok::identifier)) names_.push_back({token.getIdentifierInfo(), token.getLocation()});
  scanner_.see(token);
  launches_.see(token);
  supplier_.see(token);
  keywords_.see(token);
  if (rejectedShared_ != nullptr) std::exchange(rejectedShared_, nullptr)->setInvalidDecl(false);
}

std::vector<clang::Decl*> Parse::topLevelDeclarations() {
  std::vector<clang::Decl*> declarations;
  if (preamble_ != nullptr) {
    clang::ASTReader& reader = *compiler_.getASTReader();
    clang::serialization::ModuleFile& file = reader.getModuleManager().getPrimaryModule();
    for (const uint64_t number : preamble_->facts.declarations)
      declarations.push_back(reader.GetLocalDecl(file, clang::LocalDeclID::get(reader, file, number)));
  }
  llvm::copy_if(context().getTranslationUnitDecl()->noload_decls(), std::back_inserter(declarations),
                [](const clang::Decl* declaration) { return !declaration->isFromASTFile(); });
  return declarations;
}

bool Parse::wouldBeError(unsigned diagnostic) const {
  return compiler_.getDiagnostics().getDiagnosticIDs()->isDefaultMappingAsError(diagnostic) &&
         !leavesTreeIntact(diagnostic, compiler_.getSema());
}

void Parse::HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) {
  if (level < clang::DiagnosticsEngine::Error || forgive(diagnostic)) return;
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  CompileError error{.location = diagnostic.getLocation(),
                     .message = message.str().str(),
                     .origin = diagnostic.getLocation()};
  if (compiler_.hasSema()) attributeToInstantiation(error, compiler_.getSema());
  errors_.push_back(std::move(error));
  if (auto spaces = spacesToInherit(diagnostic); !spaces.empty() && isUserCode(diagnostic.getLocation()))
    omittedSpaces_.emplace(positionOf(diagnostic.getLocation()), std::move(spaces));
}

bool Parse::forgive(const clang::Diagnostic& diagnostic) {
  if (!compiler_.hasSema()) return false;
  const clang::Sema& sema = compiler_.getSema();
  if (diagnostic.getID() == diag::err_constexpr_var_requires_const_init) return foldLikeNvcc(diagnostic);
  if (diagnostic.getID() != diag::err_shared_var_init) return leavesTreeIntact(diagnostic.getID(), sema);
  if (sema.inTemplateInstantiation()) return false;
  rejectedShared_ = findVariable(*sema.CurContext, diagnostic.getLocation());
  return rejectedShared_ != nullptr;
}

} // namespace cudalint
