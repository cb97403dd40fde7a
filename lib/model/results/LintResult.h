// What linting yields: plain values that hold nothing of Clang, LLVM IR or the solver.
#pragma once

#include "model/device/Dim3.h"
#include "model/device/Memory.h"
#include "model/results/Finding.h"
#include "model/results/Outcome.h"
#include "model/results/Proof.h"

#include <optional>

namespace cudalint {

/// Ordered from the best to the worst.
enum class KernelStatus : uint8_t { Analyzed, Partial, Skipped };

struct AccessReport {
  Range range;
  /// The user's expression, such as `tile[ty][tx]`.
  std::string text;
  MemorySpace space = MemorySpace::Global;
  AccessOp op = AccessOp::Load;
  unsigned bytes = 0;
  /// Mean sectors (global), wavefronts (shared) or distinct addresses (constant) per request. Absent where
  /// the address depends on data, for local memory, and for an access that no lane reached.
  std::optional<double> perRequest;
  std::optional<double> ideal;
  /// How often one warp makes this request, on average.
  double requestsPerWarp = 0;
  /// The costliest request seen.
  LaneSample sample;

  bool operator==(const AccessReport&) const = default;
};

/// The launch under which a kernel's accesses were measured.
struct LaunchReport {
  /// Invalid if no launch is in the source.
  Position position;
  Dim3 grid;
  Dim3 block;
  uint64_t dynamicSharedBytes = 0;
  /// The values chosen for what the source leaves open, such as "n = 4096"; empty if it fixes them all.
  std::string assumption;

  bool operator==(const LaunchReport&) const = default;
};

/// What the toolkit's compiler says of a kernel.
struct KernelResources {
  unsigned registers = 0;
  unsigned stackBytes = 0;
  unsigned spillStoreBytes = 0;
  unsigned spillLoadBytes = 0;

  bool operator==(const KernelResources&) const = default;
};

struct GapReport {
  Position position;
  std::string reason;
  bool makesPartial = false;

  bool operator==(const GapReport&) const = default;
};

/// Counts are of accesses as the source shows them, however often each is inlined.
struct CoverageReport {
  unsigned accesses = 0;
  unsigned reached = 0;
  /// Shown to run under no launch in sight.
  unsigned dead = 0;
  /// Held against a known or inferred length.
  unsigned sized = 0;
  /// The gravest first.
  std::vector<GapReport> gaps;
  bool isLaunchGuessed = false;

  bool operator==(const CoverageReport&) const = default;
};

/// One kernel, or one instantiation of a kernel template.
struct KernelReport {
  /// With its template arguments: `reduce<float, 256>`.
  std::string name;
  Position position;
  unsigned lastLine = 0;
  KernelStatus status = KernelStatus::Analyzed;
  /// Why it is partial or skipped.
  std::string reason;
  /// 80 for sm_80.
  unsigned architecture = 0;
  std::optional<LaunchReport> launch;
  uint64_t staticSharedBytes = 0;
  /// For that launch.
  std::optional<Estimate> estimate;
  std::optional<KernelResources> resources;
  std::vector<AccessReport> accesses;
  CoverageReport coverage;
  std::optional<Proofs> proofs;

  bool operator==(const KernelReport&) const = default;
};

/// The outcome for one file, or for a whole run.
struct LintResult {
  std::vector<Finding> findings;
  std::vector<KernelReport> kernels;
  /// Worth telling, but no finding: compile errors that touch no kernel, for one.
  std::vector<std::string> remarks;
  /// Each is a job that could not be done, and names its file and cause.
  std::vector<std::string> failures;
  /// The answer to --why-not, and the dumps, a line each.
  std::vector<std::string> explanations;
  std::vector<std::string> dumps;
  /// The user's files that were read; for a whole run, its configs and baselines too.
  std::vector<std::string> sourceFiles;
  /// Of one unit only: the functions that no check can have looked at, sorted, and its compile errors.
  std::vector<Range> unseenFunctions;
  size_t compileErrors = 0;
  /// Of one unit only, for the kernels of a fix's comparison.
  std::vector<Outcome> outcomes;
  /// Of a whole run only: the findings that were left out because a baseline has them.
  size_t baselined = 0;
  /// Of a whole run only: no advice was selected for any file.
  bool leavesAdviceOut = false;

  bool operator==(const LintResult&) const = default;
};

} // namespace cudalint
