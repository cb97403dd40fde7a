#pragma once

#include "frontend/host/eval/Machine.h"

namespace cudalint {

class HostEvaluator;

/// What each part of the evaluator works with. C++'s constructs nest freely, so the parts call each other.
class EvaluatorPart {
public:
  EvaluatorPart(HostEvaluator& evaluator, HostMachine& machine, HostEnvironment& models)
      : parts(evaluator), environment(models), units(machine.units), context(machine.context),
        store(machine.store), path(machine.path), stack(machine.stack), memory(machine.memory),
        arithmetic(machine.arithmetic), isStrict(machine.store.isStrict()) {}

protected:
  clang::ASTContext& contextOf(const clang::Stmt& statement) const { return units.of(statement).context(); }

  HostEvaluator& parts;
  HostEnvironment& environment;
  const LinkedUnits& units;
  clang::ASTContext& context;
  Store& store;
  HostPath& path;
  HostStack& stack;
  HostMemory& memory;
  HostArithmetic& arithmetic;
  const bool isStrict;
};

} // namespace cudalint
