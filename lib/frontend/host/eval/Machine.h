#pragma once

#include "frontend/host/eval/Arithmetic.h"
#include "frontend/host/eval/Memory.h"

namespace cudalint {

/// The state of one run from one entry point. The evaluator and the models both work on it, but only the
/// evaluator walks the AST.
struct HostMachine {
  HostMachine(const LinkedUnits& linked, HostModel& model, HostCoverage& coverage, uint64_t steps)
      : units(linked), context(linked.own().context()), store(context, model), path(store, coverage, steps),
        memory(units, store, path, stack), arithmetic(context, store) {}
  HostMachine(const HostMachine&) = delete;

  const LinkedUnits& units;
  /// For the sizes of types, which all units agree on.
  clang::ASTContext& context;
  Store store;
  HostPath path;
  HostStack stack;
  HostMemory memory;
  HostArithmetic arithmetic;
};

} // namespace cudalint
