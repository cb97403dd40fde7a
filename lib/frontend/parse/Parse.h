#pragma once

#include "frontend/parse/FileTracker.h"
#include "frontend/parse/InheritedSpaces.h"
#include "frontend/parse/Invocation.h"
#include "frontend/parse/KernelScanner.h"
#include "frontend/parse/LaunchScanner.h"
#include "frontend/parse/ParseLimits.h"
#include "frontend/parse/TemplateKeywords.h"

#include <clang/Frontend/CompilerInstance.h>

namespace cudalint {

/// One run of Clang's parser, bent towards nvcc's dialect, and what was seen on the way.
class Parse final : public ParsedUnit, public clang::DiagnosticConsumer {
public:
  /// `preamble` is the one that `invocation` loads, or null.
  Parse(const CompileSetup& setup, const InheritedSpaces& spaces, Invocation invocation,
        const Preamble* preamble);

  /// For an action to call once there is a preprocessor. The consumer calls `finished` at the end of the
  /// file.
  std::unique_ptr<clang::ASTConsumer> start(std::function<void()> finished);

  const CompileSetup& setup() const override { return setup_; }
  clang::CompilerInstance& compiler() override { return compiler_; }
  clang::ASTContext& context() override { return compiler_.getASTContext(); }
  std::vector<clang::Decl*> topLevelDeclarations() override;
  const std::vector<CompileError>& errors() const override { return errors_; }
  const std::vector<MissingHeader>& missingHeaders() const override { return files_->missingHeaders(); }
  const std::vector<WrittenKernel>& writtenKernels() const override { return scanner_.kernels(); }
  const std::vector<WrittenName>& writtenNames() const override { return names_; }
  const std::vector<WrittenLaunch>& writtenLaunches() const override { return launches_.launches(); }
  bool isUserCode(clang::SourceLocation location) const override { return files_->isUserCode(location); }
  bool isUserFile(llvm::StringRef path) const override { return files_->isUserFile(path); }
  std::vector<std::string> userFiles() const override { return files_->userFiles(); }
  std::vector<std::string> openedNames() const override { return files_->openedNames(); }
  std::string pathOf(llvm::StringRef openedName) const override { return files_->pathOf(openedName); }
  Position positionOf(clang::SourceLocation location) const override { return files_->positionOf(location); }

  const InheritedSpaces& omittedSpaces() const { return omittedSpaces_; }
  const std::optional<CompileError>& fatalError() const { return limits_.fatalError(); }
  /// Whether that diagnostic would be among `errors` if Clang gave it now.
  bool wouldBeError(unsigned diagnostic) const;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

private:
  void see(const clang::Token& token);
  bool forgive(const clang::Diagnostic& diagnostic);

  const CompileSetup& setup_;
  const Preamble* preamble_;
  std::vector<CompileError> errors_;
  std::vector<WrittenName> names_;
  ParseLimits limits_{*this};
  KernelScanner scanner_;
  LaunchScanner launches_;
  SpaceSupplier supplier_;
  KeywordSupplier keywords_{*this};
  InheritedSpaces omittedSpaces_;
  clang::VarDecl* rejectedShared_ = nullptr;
  /// Owned by the preprocessor.
  FileTracker* files_ = nullptr;
  clang::CompilerInstance compiler_;
};

} // namespace cudalint
