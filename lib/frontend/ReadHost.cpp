#include "frontend/ReadHost.h"

#include "frontend/configure/HostPass.h"
#include "frontend/lower/StatedBlock.h"

namespace cudalint {
namespace {

HostReading readIn(const LinkedUnits& units, llvm::ArrayRef<EmittedKernel> kernels, bool servesProofs) {
  HostReading reading{evaluateHost(units, kernels), droppedLaunchesOf(units.own(), kernels)};
  applyStatedBlocks(kernels, reading.model);
  if (servesProofs) reading.strict = evaluateHostStrictly(units, kernels);
  applyStatedBlocks(kernels, reading.strict.model);
  return reading;
}

/// The device's kernels in their order, with the declarations that they have in the host pass.
std::vector<EmittedKernel> counterpartsOf(llvm::ArrayRef<EmittedKernel> kernels, ParsedUnit& hostPass) {
  // By name alone, since each pass may have its own definition.
  std::map<std::string, std::deque<const clang::FunctionDecl*>> declarations;
  for (const EmittedKernel& kernel : listKernels(hostPass))
    declarations[kernel.name].push_back(kernel.declaration);
  std::vector<EmittedKernel> counterparts = kernels;
  for (EmittedKernel& kernel : counterparts) {
    std::deque<const clang::FunctionDecl*>& overloads = declarations[kernel.name];
    kernel.declaration = overloads.empty() ? nullptr : overloads.front();
    if (!overloads.empty()) overloads.pop_front();
    kernel.uses.clear();
  }
  return counterparts;
}

} // namespace

llvm::Expected<HostReading> readHost(BranchTrials& trials, const LinkedUnits& units,
                                     llvm::ArrayRef<EmittedKernel> kernels, const ParseAids& aids,
                                     bool servesProofs) {
  if (!hostPassDiffers(trials)) return readIn(units, kernels, servesProofs);
  CompileSetup setup = trials.unit().setup();
  setup.isHostPass = true;
  HostReading reading;
  const auto read = [&](ParsedUnit& hostPass) {
    reading = readIn({hostPass, units.all().drop_front()}, counterpartsOf(kernels, hostPass), servesProofs);
  };
  if (llvm::Error error = parseUnit(setup, read, aids)) return error;
  return reading;
}

} // namespace cudalint
