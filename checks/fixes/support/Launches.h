// Launches and thread indices, as the user spells them.
#pragma once

#include "checks/CheckContext.h"
#include "checks/fixes/support/Audit.h"

#include <set>

namespace cudalint {

enum class LaunchPart : uint8_t { Grid, Block, SharedBytes, Stream };

/// Null where the tree does not have them.
const SyntaxNode* syntaxOf(const Kernel& kernel, const CheckContext& context);
const SyntaxNode* syntaxOf(const Launch* launch, const CheckContext& context);
/// The element or variable that is loaded or stored.
const SyntaxNode* syntaxOf(const Access& access, const Kernel& kernel, const CheckContext& context);

/// Its instantiations; none unless the function is a kernel.
std::vector<const Kernel*> kernelsOf(const SyntaxNode& function, const CheckContext& context);

/// Not each of them has a run.
std::vector<const Launch*> launchesOf(const Kernel& kernel, const CheckContext& context);

bool isLaunch(const SyntaxNode& node);
const SyntaxNode& partOf(const SyntaxNode& launch, LaunchPart part);
/// The size of a grid or block along an axis, where it is written; null if it is left out or not in sight.
const SyntaxNode* extentOf(const SyntaxNode& launch, LaunchPart part, unsigned axis);
/// It names a `dim3`, so that `.x` may follow.
bool isDim3Name(const SyntaxNode& size);
/// Its size along x, as a factor that may stand in the launch; empty if there is no plain way to write that.
std::string widthTextOf(const SyntaxNode& launch, LaunchPart part);
/// `n` in `(n + 255) / 256` and its variants; null if nothing is divided.
const SyntaxNode* itemsOf(const SyntaxNode& extent);
/// Whether the variables through which `expression` gets its value serve only that kernel's launches.
bool servesOnly(const SyntaxNode& expression, const SyntaxNode& kernel);

/// `blockIdx.x * blockDim.x + threadIdx.x` in any order, for that axis; the factor may be a constant.
bool isGlobalIndex(const SyntaxNode& expression, unsigned axis);
/// Whether the threads of a block may work together: barriers, warp functions or shared memory, in any
/// instantiation.
bool isCooperative(const Kernel& kernel, const SyntaxNode& function);
/// The blocks of all its launches; none unless each is constant. The audit doubts one that may differ between
/// builds, and fails if a launch is out of sight.
std::set<Dim3> blocksOf(const SyntaxNode& function, const CheckContext& context, Audit& audit);
/// The same, if there is just one.
std::optional<Dim3> fixedBlockOf(const SyntaxNode& function, const CheckContext& context, Audit& audit);
bool isOneDimensional(const Run& run);

/// "(n + 255) / 256".
std::string roundedUpQuotient(llvm::StringRef items, const SyntaxNode& divisor);

} // namespace cudalint
