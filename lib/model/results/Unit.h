#pragma once

#include "model/results/Kernel.h"
#include "model/source/SourceIndex.h"

namespace cudalint {

/// A copy or fill that leaves its buffer.
struct CopyOverrun {
  unsigned trace = 0;
  unsigned event = 0;
  BufferId buffer = 0;
  int64_t offset = 0;
  int64_t bytes = 0;
  int64_t bufferBytes = 0;
  std::string values;
  Premises premises;
};

/// Two events use one buffer, one of them writes or frees it, and nothing makes the later wait for the
/// earlier.
struct StreamHazard {
  unsigned trace = 0;
  unsigned earlier = 0;
  unsigned later = 0;
  BufferId buffer = 0;
  bool earlierWrites = false;
  bool laterWrites = false;
  /// The one wait between them, which a condition can skip.
  std::optional<unsigned> skippedWait;
  /// That they meet rests on values chosen for what code out of sight provides.
  bool restsOnChoice = false;
};

struct HostOverflow {
  /// Index into the host's narrow products.
  unsigned product = 0;
  /// What it comes to, with those values.
  uint64_t value = 0;
  std::string values;
  /// Nothing in the source shows that sizes this large are meant.
  bool showsLimit = false;
  Premises premises;
};

/// The model of one translation unit.
struct Unit {
  /// What the device code was read for: 80 for sm_80.
  unsigned architecture = 0;
  /// As sm_90a is, which lifts the limit on static shared memory.
  bool isArchitectureSpecific = false;
  /// The oldest that the code is compiled for, whose features are all that a fix may use.
  unsigned oldestArchitecture = 0;
  /// Those of the GPUs that it has to run on. Empty if neither the build nor the source settles that.
  std::vector<unsigned> gpus;
  /// As in CUDART_VERSION; zero without a toolkit.
  unsigned runtimeVersion = 0;
  SourceIndex source;
  HostModel host;
  /// Empty unless proofs are asked for.
  StrictHost strictHost;
  std::vector<Kernel> kernels;
  std::vector<CopyOverrun> copyOverruns;
  std::vector<StreamHazard> streamHazards;
  std::vector<HostOverflow> hostOverflows;
};

} // namespace cudalint
