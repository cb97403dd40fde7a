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

Value HostEvaluator::commandLineOf(llvm::ArrayRef<std::string> words) {
  Store& store = machine_.store;
  Value list = store.unknown(machine_.context.VoidPtrTy, "argv", SymbolOrigin::Input);
  store[list.object].isReadOnly = true;
  for (const auto [index, word] : llvm::enumerate(words)) {
    const Value characters =
        store.unknown(machine_.context.VoidPtrTy, "argv[" + std::to_string(index + 1) + "]");
    store[characters.object].isReadOnly = true;
    store[characters.object].text = word;
    machine_.memory.storePointer(list.advanced((index + 1) * sizeof(char*)), characters);
  }
  return list;
}

void HostEvaluator::run(const clang::FunctionDecl& entry) {
  Store& store = machine_.store;
  llvm::SmallVector<Value> arguments;
  for (const clang::ParmVarDecl* parameter : entry.parameters()) {
    arguments.push_back(store.unknown(parameter->getType(), parameter->getNameAsString(),
                                      entry.isMain() ? SymbolOrigin::Input : SymbolOrigin::Parameter));
    if (isCommandLine(parameter->getType())) store[arguments.back().object].isReadOnly = true;
  }
  if (const auto& words = machine_.units.own().setup().programArguments;
      words && entry.isMain() && arguments.size() >= 2) {
    arguments[0] = Value::integer(Term::constant(words->size() + 1, 32));
    arguments[1] = commandLineOf(*words);
  }
  calls.invoke(entry, {}, store.unknown(machine_.context.VoidPtrTy, "this", SymbolOrigin::Parameter),
               arguments);
}

} // namespace cudalint
