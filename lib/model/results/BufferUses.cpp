#include "model/results/BufferUses.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

/// The argument of `launch` in the place where an equal one has that buffer.
BufferPointer counterpartOf(BufferId buffer, const Launch& equal, const Launch& launch) {
  for (const ArgumentField& theirs : equal.arguments)
    if (theirs.pointer.buffer == buffer)
      for (const ArgumentField& own : launch.arguments)
        if (own.parameter == theirs.parameter && own.offset == theirs.offset) return own.pointer;
  return {};
}

bool isFromOutOfSight(const Term& term, const HostModel& host) {
  return term && llvm::any_of(term.symbols(),
                              [&](SymbolId id) { return host.symbols[id].origin != SymbolOrigin::Input; });
}

} // namespace

std::vector<BufferUse> buffersUsedBy(const Launch& launch, const Unit& unit) {
  const Kernel& kernel = unit.kernels[launch.kernel];
  std::vector<BufferUse> uses;
  for (const ArgumentField& field : launch.arguments) {
    const bool isRead = kernel.readArguments.contains({field.parameter, field.offset});
    const bool isWritten = kernel.writtenArguments.contains({field.parameter, field.offset});
    if (field.pointer.buffer && (isRead || isWritten))
      uses.push_back({*field.pointer.buffer, isRead, isWritten});
  }
  if (kernel.writtenVariables.empty()) return uses;
  for (const auto [id, buffer] : llvm::enumerate(unit.host.buffers))
    if (buffer.isGlobalVariable && buffer.kind == BufferKind::Managed &&
        kernel.writtenVariables.contains(buffer.name))
      uses.push_back({static_cast<BufferId>(id), false, true});
  return uses;
}

BufferKind kindOf(const BufferPointer& pointer, const Unit& unit) {
  return pointer.buffer ? unit.host.buffers[*pointer.buffer].kind : BufferKind::Unknown;
}

SeenUses seenUsesOf(unsigned launch, const Unit& unit) {
  const Launch& own = unit.host.launches[launch];
  const Kernel& kernel = unit.kernels[own.kernel];
  const auto measured = kernel.measuredRuns.find(launch);
  if (measured == kernel.measuredRuns.end()) return {};
  const Run& run = kernel.runs[measured->second];
  SeenUses seen{&run};
  for (const auto [access, cost] : llvm::zip(kernel.accesses, run.costs->accesses)) {
    if (access.space != MemorySpace::Global || access.requestBytes == 0) continue;
    if (cost.requests == 0) {
      seen.hasUnplacedWrite |= access.op == AccessOp::Store ? !access.isUpdate : access.isExchange;
    } else if (const std::optional<BufferId> buffer = run.arrays[cost.array].buffer) {
      const BufferPointer argument = counterpartOf(*buffer, unit.host.launches[*run.launch], own);
      if (argument.buffer) seen.touches.push_back({&access, &cost, argument});
    }
  }
  seen.restsOnChoice = llvm::any_of(own.arguments, [&](const ArgumentField& field) {
    return (!field.isReal && isFromOutOfSight(field.value, unit.host)) ||
           isFromOutOfSight(field.pointer.offset, unit.host);
  });
  return seen;
}

} // namespace cudalint
