#include "frontend/parse/ParsedUnit.h"

#include "frontend/parse/FileTracker.h"
#include "frontend/parse/HalfAssignment.h"
#include "frontend/parse/InheritedSpaces.h"
#include "frontend/parse/Invocation.h"
#include "frontend/parse/KernelScanner.h"
#include "frontend/parse/SecondAttempt.h"
#include "frontend/parse/SharedObjects.h"
#include "frontend/parse/SourceFiles.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace cudalint {
namespace {

namespace diag = clang::diag;

constexpr unsigned maxAttempts = 3;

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

class Unit final : public ParsedUnit, public clang::DiagnosticConsumer {
public:
  Unit(const CompileSetup& setup, const InheritedSpaces& spaces, Invocation invocation)
      : setup_(setup), supplier_(*this, spaces), compiler_(std::move(invocation.options)) {
    compiler_.setVirtualFileSystem(std::move(invocation.files));
    compiler_.createDiagnostics(this, /*ShouldOwnClient=*/false);
    // After a fatal error, such as a missing header, Clang would include and instantiate nothing more.
    compiler_.getDiagnostics().setFatalsAsError(true);
    // For the disguise in SharedObjects.h.
    compiler_.getLangOpts().GPUAllowDeviceInit = true;
  }

  clang::CompilerInstance& compiler() override { return compiler_; }
  clang::ASTContext& context() override { return compiler_.getASTContext(); }
  const std::vector<CompileError>& errors() const override { return errors_; }
  const std::vector<MissingHeader>& missingHeaders() const override { return files_->missingHeaders(); }
  const std::vector<WrittenKernel>& writtenKernels() const override { return scanner_.kernels(); }
  const std::vector<WrittenName>& writtenNames() const override { return names_; }
  bool isUserCode(clang::SourceLocation location) const override { return files_->isUserCode(location); }
  bool isUserFile(llvm::StringRef path) const override { return files_->isUserFile(path); }
  std::string pathOf(llvm::StringRef openedName) const override { return files_->pathOf(openedName); }
  Position positionOf(clang::SourceLocation location) const override { return files_->positionOf(location); }

  const InheritedSpaces& omittedSpaces() const { return omittedSpaces_; }

  void watchPreprocessor() {
    clang::Preprocessor& preprocessor = compiler_.getPreprocessor();
    auto tracker = std::make_unique<FileTracker>(preprocessor, setup_);
    files_ = tracker.get();
    preprocessor.addPPCallbacks(std::move(tracker));
    preprocessor.setTokenWatcher([this](const clang::Token& token) {
      if (token.is(clang::tok::identifier))
        names_.push_back({token.getIdentifierInfo(), token.getLocation()});
      scanner_.see(token);
      supplier_.see(token);
      if (rejectedShared_ != nullptr) std::exchange(rejectedShared_, nullptr)->setInvalidDecl(false);
    });
  }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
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

private:
  bool forgive(const clang::Diagnostic& diagnostic) {
    if (!compiler_.hasSema()) return false;
    const clang::Sema& sema = compiler_.getSema();
    if (diagnostic.getID() != diag::err_shared_var_init) return leavesTreeIntact(diagnostic.getID(), sema);
    if (sema.inTemplateInstantiation()) return false;
    rejectedShared_ = findVariable(*sema.CurContext, diagnostic.getLocation());
    return rejectedShared_ != nullptr;
  }

  const CompileSetup& setup_;
  std::vector<CompileError> errors_;
  std::vector<WrittenName> names_;
  KernelScanner scanner_;
  SpaceSupplier supplier_;
  InheritedSpaces omittedSpaces_;
  clang::VarDecl* rejectedShared_ = nullptr;
  /// Owned by the preprocessor.
  FileTracker* files_ = nullptr;
  clang::CompilerInstance compiler_;
};

class Consumer final : public clang::ASTConsumer {
public:
  Consumer(Unit& unit, llvm::function_ref<void()> finished) : unit_(unit), finished_(finished) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group)
      if (unit_.isUserCode(declaration->getLocation()))
        adjustSharedObjects(*declaration);
      else
        hideRawHalfAssignment(*declaration);
    return true;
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
  Unit& unit_;
  llvm::function_ref<void()> finished_;
};

class Action final : public clang::ASTFrontendAction {
public:
  Action(Unit& unit, llvm::function_ref<void()> finished) : unit_(unit), finished_(finished) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&, llvm::StringRef) override {
    unit_.watchPreprocessor();
    return std::make_unique<Consumer>(unit_, finished_);
  }

private:
  Unit& unit_;
  llvm::function_ref<void()> finished_;
};

llvm::Error parseOnce(const CompileSetup& setup, const InheritedSpaces& spaces,
                      llvm::function_ref<void(Unit&)> use) {
  auto invocation = makeInvocation(setup);
  if (!invocation) return invocation.takeError();
  Unit unit(setup, spaces, std::move(*invocation));
  bool parsed = false;
  const auto finished = [&] {
    parsed = true;
    use(unit);
  };
  Action action(unit, finished);
  unit.compiler().ExecuteAction(action);
  if (parsed) return llvm::Error::success();
  const std::string cause = unit.errors().empty() ? "Clang stopped early" : unit.errors().front().message;
  return llvm::createStringError("cannot parse " + setup.file + ": " + cause);
}

} // namespace

llvm::Error parseUnit(const CompileSetup& setup, llvm::function_ref<void(ParsedUnit&)> use) {
  std::optional<CompileSetup> next = setup;
  InheritedSpaces spaces;
  for (unsigned attempt = 1; next; ++attempt) {
    const CompileSetup current = *std::exchange(next, std::nullopt);
    const auto useOrAmend = [&](Unit& unit) {
      if (attempt < maxAttempts) {
        next = amendSetup(current, unit.errors());
        const std::size_t known = spaces.size();
        spaces.insert(unit.omittedSpaces().begin(), unit.omittedSpaces().end());
        if (!next && spaces.size() != known) next = current;
      }
      if (!next) use(unit);
    };
    if (llvm::Error failure = parseOnce(current, spaces, useOrAmend)) return failure;
  }
  return llvm::Error::success();
}

} // namespace cudalint
