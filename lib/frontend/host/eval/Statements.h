#pragma once

#include "frontend/host/eval/Part.h"

#include <clang/AST/StmtCXX.h>

namespace cudalint {

/// Takes the path through statements, and sets aside those that leave by a jump.
class StatementExecutor : EvaluatorPart {
public:
  using EvaluatorPart::EvaluatorPart;

  void execute(const clang::Stmt* statement);
  void executeBody(const clang::FunctionDecl& definition);
  /// For one that goes backwards, or to a place that is not known.
  void giveUpAtJump();

private:
  void executeSwitch(const clang::SwitchStmt& statement);
  void visitHandler(const clang::CXXCatchStmt& handler, const clang::Stmt& tried, const State& entry);
  /// For a strict model: the try block, or any handler from that one on.
  void executeAnyOutcome(const clang::CXXTryStmt& statement, unsigned firstHandler);
  void executeTry(const clang::CXXTryStmt& statement);
  void jumpTo(const clang::LabelDecl& label, clang::SourceLocation from);
};

} // namespace cudalint
