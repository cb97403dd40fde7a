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

private:
  void executeSwitch(const clang::SwitchStmt& statement);
  void visitHandler(const clang::CXXCatchStmt& handler, const clang::Stmt& tried, const State& entry);
  void executeTry(const clang::CXXTryStmt& statement);
  void jumpTo(const clang::LabelDecl& label, clang::SourceLocation from);
};

} // namespace cudalint
