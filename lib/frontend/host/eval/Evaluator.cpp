#include "frontend/host/eval/Evaluator.h"

namespace cudalint {
namespace {

bool isCommandLine(clang::QualType type) {
  return type->isPointerType() && type->getPointeeType()->isPointerType() &&
         type->getPointeeType()->getPointeeType()->isCharType();
}

} // namespace

HostEvaluator::HostEvaluator(HostMachine& machine, HostEnvironment& environment)
    : expressions(*this, machine, environment), variables(*this, machine, environment),
      objects(*this, machine, environment), calls(*this, machine, environment),
      escapes(*this, machine, environment), statements(*this, machine, environment),
      loops(*this, machine, environment), machine_(machine) {
  machine.memory.setObserver(environment);
}

void HostEvaluator::run(const clang::FunctionDecl& entry) {
  Store& store = machine_.store;
  llvm::SmallVector<Value> arguments;
  for (const clang::ParmVarDecl* parameter : entry.parameters()) {
    arguments.push_back(store.unknown(parameter->getType(), parameter->getNameAsString(),
                                      entry.isMain() ? SymbolOrigin::Input : SymbolOrigin::Parameter));
    if (isCommandLine(parameter->getType())) store[arguments.back().object].isReadOnly = true;
  }
  calls.invoke(entry, {}, store.unknown(machine_.context.VoidPtrTy, "this", SymbolOrigin::Parameter),
               arguments);
}

} // namespace cudalint
