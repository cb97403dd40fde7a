// The fixes that checks offer, each built in a file of its own. A builder offers nothing unless it can make
// the whole change and its audit holds (support/Audit.h). Whether the change cures the finding is the
// driver's to verify.
#pragma once

#include "checks/CheckContext.h"

namespace cudalint::fixes {

FixOffer padRows(const CheckContext& context, const MeasuredAccess& measured, uint64_t padding);
FixOffer padFlatRows(const CheckContext& context, const MeasuredAccess& measured);
FixOffer swizzleIndices(const CheckContext& context, const MeasuredAccess& measured);
/// The site is any in the reduction's loop.
FixOffer addressSequentially(const CheckContext& context, const Kernel& kernel, const Site& site);
FixOffer sumInWarp(const CheckContext& context, const MeasuredAccess& measured);
FixOffer splitStructs(const CheckContext& context, const MeasuredAccess& measured, const Record& record);
FixOffer stageThroughTile(const CheckContext& context, const MeasuredAccess& measured);
FixOffer reshapeBlock(const CheckContext& context, const Kernel& kernel, const Run& run);
FixOffer addBoundsGuard(const CheckContext& context, const Kernel& kernel, const Run& run);
FixOffer assertSizes(const CheckContext& context, const Kernel& kernel, const std::string& condition);
FixOffer tightenComparison(const CheckContext& context, const Kernel& kernel, const Run& run,
                           const Overrun& overrun);
FixOffer roundUp(const CheckContext& context, const Kernel& kernel, const Run& run, const DroppedTail& tail);
FixOffer cureRace(const CheckContext& context, const Kernel& kernel, const Run& run, const Race& race);
FixOffer widenIndex(const CheckContext& context, const Kernel& kernel, const Run& run);
FixOffer widenProduct(const CheckContext& context, const Range& product);
FixOffer multiplyBySizeOf(const CheckContext& context, const HostEvent& event);
FixOffer clearAllocation(const CheckContext& context, const HostEvent& allocation);
FixOffer synchronize(const CheckContext& context, const HostEvent& writer, const HostEvent& read);
FixOffer roundBlockUp(const CheckContext& context, const Kernel& kernel, const Run& run);
FixOffer relaunch(const CheckContext& context, const Kernel& kernel, const Run& run);
FixOffer swapAxes(const CheckContext& context, const MeasuredAccess& measured);
FixOffer interleaveChunks(const CheckContext& context, const MeasuredAccess& measured);
/// The access is one in the loop over a row.
FixOffer giveRowsToWarps(const CheckContext& context, const MeasuredAccess& measured);
FixOffer shareTable(const CheckContext& context, const MeasuredAccess& measured);
FixOffer splitBlocks(const CheckContext& context, const Kernel& kernel, const Run& run);
FixOffer sizeGrid(const CheckContext& context, const Kernel& kernel, const Run& run);
FixOffer accumulateInRegister(const CheckContext& context, const MeasuredAccess& measured);
/// Each buffer comes with the host's last write to it.
FixOffer prefetchToDevice(const CheckContext& context, const HostEvent& launch,
                          llvm::ArrayRef<std::pair<BufferId, const HostEvent*>> buffers);
FixOffer prefetchToHost(const CheckContext& context, const HostEvent& launch, const HostEvent& read);
FixOffer useSinglePrecision(const CheckContext& context, const Promotion& promotion);

} // namespace cudalint::fixes
