// The fixes that checks offer, each built in a file of its own. A builder returns nothing unless it can make
// the whole change. Whether the change cures the finding is the driver's to verify.
#pragma once

#include "checks/CheckContext.h"

namespace cudalint::fixes {

std::optional<Fix> padRows(const CheckContext& context, const MeasuredAccess& measured,
                           std::optional<uint64_t> padding);
std::optional<Fix> addBoundsGuard(const CheckContext& context, const Kernel& kernel, const Run& run);
std::optional<Fix> tightenComparison(const CheckContext& context, const Kernel& kernel,
                                     const Overrun& overrun);
std::optional<Fix> roundUp(const CheckContext& context, const Kernel& kernel, const Run& run,
                           const DroppedTail& tail);
std::optional<Fix> cureRace(const CheckContext& context, const Kernel& kernel, const Run& run,
                            const Race& race);
std::optional<Fix> widenIndex(const CheckContext& context, const Kernel& kernel, const Run& run);
std::optional<Fix> multiplyBySizeOf(const CheckContext& context, const HostEvent& event);
std::optional<Fix> synchronize(const CheckContext& context, const HostEvent& writer, const HostEvent& read);
std::optional<Fix> roundBlockUp(const CheckContext& context, const Kernel& kernel, const Run& run);
std::optional<Fix> swapAxes(const CheckContext& context, const MeasuredAccess& measured);
std::optional<Fix> interleaveChunks(const CheckContext& context, const MeasuredAccess& measured);
std::optional<Fix> sizeGrid(const CheckContext& context, const Kernel& kernel, const Run& run);
std::optional<Fix> accumulateInRegister(const CheckContext& context, const MeasuredAccess& measured);
/// Each buffer comes with the host's last write to it.
std::optional<Fix> prefetchToDevice(const CheckContext& context, const HostEvent& launch,
                                    llvm::ArrayRef<std::pair<BufferId, const HostEvent*>> buffers);
std::optional<Fix> prefetchToHost(const CheckContext& context, const HostEvent& launch,
                                  const HostEvent& read);
std::optional<Fix> useSinglePrecision(const CheckContext& context, const Promotion& promotion);

} // namespace cudalint::fixes
