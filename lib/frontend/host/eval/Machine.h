#pragma once

#include "frontend/host/eval/Arithmetic.h"
#include "frontend/host/eval/Memory.h"

namespace cudalint {

/// The state of one run from one entry point. The evaluator and the models both work on it, but only the
/// evaluator walks the AST.
struct HostMachine {
  HostMachine(ParsedUnit& parsed, HostModel& model, HostCoverage& coverage, uint64_t steps)
      : unit(parsed), context(parsed.context()), store(context, model), path(store, coverage, steps),
        memory(unit, store, path, stack), arithmetic(context, store) {}
  HostMachine(const HostMachine&) = delete;

  ParsedUnit& unit;
  clang::ASTContext& context;
  Store store;
  HostPath path;
  HostStack stack;
  HostMemory memory;
  HostArithmetic arithmetic;
};

} // namespace cudalint
