// How the terminal report and the page rank and describe a kernel's accesses.
#pragma once

#include "model/results/LintResult.h"

#include <llvm/ADT/StringRef.h>

namespace cudalint::report {

/// Its cost over the ideal: 1 where nothing is wasted, or where the cost is unknown.
double overheadOf(const AccessReport& access);

/// Whether it costs enough over the ideal to be drawn.
bool isCostly(const AccessReport& access);

/// By what a warp wastes in all its requests; of those that waste nothing known, data-dependent ones first.
std::vector<const AccessReport*> worstFirst(const KernelReport& kernel);

/// "sector", "wavefront" or "address".
llvm::StringRef costUnitOf(MemorySpace space);

/// "shared load, 4 B".
std::string describeKind(const AccessReport& access);

/// "32 wavefronts", or why there is no figure.
std::string describeCost(const AccessReport& access);

/// "9:26" in the kernel's own file, else "helpers.cuh:9".
std::string describePlace(const AccessReport& access, const KernelReport& kernel);

} // namespace cudalint::report
