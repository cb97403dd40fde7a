#pragma once

#include "frontend/host/eval/Coverage.h"
#include "frontend/host/models/Program.h"

namespace cudalint {

using LaunchSites = llvm::SetVector<const clang::CallExpr*>;

/// The launches in the text of the code that was not followed.
LaunchSites launchesInHiddenCode(HostProgram& program, const HostCoverage& coverage);

/// What such code, or the initialiser of a global variable, may lead to.
struct HiddenReach {
  /// By direct calls.
  LaunchSites launches;
  bool callsIndirectly = false;
};

HiddenReach reachOfHiddenCode(HostProgram& program, const HostCoverage& coverage);

/// A launch for any caller takes the caller's pointers for distinct, and so does not stand for one that gives
/// a buffer twice.
std::set<unsigned> kernelsWithCallersOverlaps(llvm::ArrayRef<Launch> inSight,
                                              llvm::ArrayRef<Launch> forAnyCaller);

/// The one that it names; through a pointer, each whose address is taken.
std::vector<unsigned> kernelsLaunchedAt(const clang::CallExpr& site, const HostProgram& program);

} // namespace cudalint
