// All that the evaluator of C++ asks of, and tells, the models of the APIs that a program uses.
#pragma once

#include "frontend/host/eval/Store.h"

#include <clang/AST/ExprCXX.h>

namespace cudalint {

/// A call or a construction whose operands have been evaluated.
struct HostCall {
  /// Null for a call through an unknown pointer, and for code that did not compile.
  const clang::FunctionDecl* function = nullptr;
  const clang::Expr& site;
  Value self;
  llvm::ArrayRef<Value> arguments;
  /// The expression of each argument.
  llvm::ArrayRef<const clang::Expr*> operands;
};

/// `kernel<<<settings>>>(arguments)`, evaluated.
struct KernelCall {
  const clang::CallExpr& site;
  Value kernel;
  Value grid;
  Value block;
  Value sharedBytes;
  Value stream;
  llvm::ArrayRef<Value> arguments;
  /// What a launch's attributes say, or the function that makes it.
  Value cluster;
  bool mayBeCooperative = false;
  /// Null if the stream is a field of a struct.
  const clang::Expr* streamOperand = nullptr;
};

class MemoryObserver {
public:
  virtual ~MemoryObserver() = default;

  virtual void onRead(const Value& address, const clang::Expr& place) = 0;
  virtual void onWrite(const Value& address, const Value& value, const clang::Expr& place) = 0;
};

class HostEnvironment : public MemoryObserver {
public:
  /// The result of a function that has a model.
  virtual std::optional<Value> call(const HostCall& call) = 0;
  virtual void launch(const KernelCall& call) = 0;

  virtual void onProduct(const Term& product, const clang::Expr& site) = 0;
  /// A pointer is handed to code that is not followed. The type is null for one inside a struct.
  virtual void onEscape(const Value& pointer, clang::QualType pointee, const clang::Expr& site) = 0;
  /// Returns the result, if a convention gives it.
  virtual std::optional<Value> onUnfollowedCall(const HostCall& call) = 0;
  /// Code that may matter is passed over, and the path goes on behind it.
  virtual void onLostCode() = 0;
  /// Of the numbers that a function which is not followed stores through its arguments.
  virtual SymbolOrigin originOfOutputs(const clang::FunctionDecl* function) const = 0;
  /// Says in which memory a variable with static storage lies.
  virtual void describe(const clang::VarDecl& variable, Object& object) const = 0;

  /// Whether a variable with static storage holds its initial value for good.
  virtual bool isFixed(const clang::VarDecl& variable) const = 0;
  /// Whether a library's function may call code that it is handed, or was handed before.
  virtual bool callsBack(const HostCall& call) const = 0;

  virtual bool isWorthFollowing(const clang::FunctionDecl& definition) const = 0;
  /// Code that may do something of interest is followed further than other code.
  virtual bool matters(const clang::FunctionDecl& function) const = 0;
  virtual bool matters(const clang::Stmt& loop) const = 0;
  /// Rises whenever something of interest happens.
  virtual unsigned effects() const = 0;
  /// Runs the turn that stands for all the later ones of a loop. It is exact if only the counter is unknown.
  virtual void inLaterTurns(bool isExact, llvm::function_ref<void()> run) = 0;
  /// Runs a try at such a turn. Its launches count only if `run` returns true.
  virtual bool tryLaterTurn(llvm::function_ref<bool()> run) = 0;
};

} // namespace cudalint
