// Follows C++ symbolically from one function, down every path at once. It knows the language and no library:
// what a program does with an API is the environment's to say.
#pragma once

#include "frontend/host/eval/Calls.h"
#include "frontend/host/eval/Escapes.h"
#include "frontend/host/eval/Expressions.h"
#include "frontend/host/eval/Loops.h"
#include "frontend/host/eval/Objects.h"
#include "frontend/host/eval/Statements.h"
#include "frontend/host/eval/Variables.h"

namespace cudalint {

class HostEvaluator {
public:
  HostEvaluator(HostMachine& machine, HostEnvironment& environment);

  /// Calls the function with unknown arguments.
  void run(const clang::FunctionDecl& entry);

  ExpressionEvaluator expressions;
  VariableBinder variables;
  ObjectBuilder objects;
  CallEvaluator calls;
  EscapeHandler escapes;
  StatementExecutor statements;
  LoopRunner loops;

private:
  Value commandLineOf(llvm::ArrayRef<std::string> words);

  HostMachine& machine_;
};

} // namespace cudalint
