#include "analysis/detect/Evidence.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {

FaultKey keyOf(const AnyFault& fault) {
  const auto single = [&](SiteId site) { return FaultKey{fault.index(), site, site}; };
  return std::visit(
      llvm::makeVisitor(
          [&](const Race& race) {
            const auto [first, second] = std::minmax(race.first.access, race.second.access);
            return FaultKey{fault.index(), SiteId::access(first), SiteId::access(second)};
          },
          [&](const MissedSync& missed) { return single(SiteId::operation(missed.operation)); },
          [&](const BarrierMismatch& mismatch) { return single(SiteId::operation(mismatch.operation)); },
          [&](const Misalignment& fault) { return single(SiteId::access(fault.event.access)); },
          [&](const Overrun& overrun) { return single(SiteId::access(overrun.event.access)); },
          [&](const Overshoot& overshoot) { return single(SiteId::access(overshoot.access)); },
          [&](const EmptyRow& row) { return single(SiteId::access(row.event.access)); },
          [&](const UnwrittenRead& read) { return single(SiteId::access(read.event.access)); },
          [&](const Overflow& overflow) { return single(SiteId::operation(overflow.operation)); },
          [&](const DroppedTail& tail) { return single(tail.site); }),
      fault);
}

DataControl controlOf(const AnyFault& fault) {
  return std::visit(
      llvm::makeVisitor([](const Race& race) { return std::max(race.first.control, race.second.control); },
                        [](const MissedSync& missed) { return missed.control; },
                        [](const BarrierMismatch& mismatch) { return mismatch.control; },
                        [](const Misalignment& fault) { return fault.event.control; },
                        [](const Overrun& overrun) { return overrun.event.control; },
                        [](const Overshoot& overshoot) { return overshoot.control; },
                        [](const EmptyRow& row) { return row.event.control; },
                        [](const UnwrittenRead& read) { return read.event.control; },
                        [](const Overflow&) { return DataControl::None; },
                        [](const DroppedTail&) { return DataControl::None; }),
      fault);
}

std::string_view describe(const AnyFault& fault) {
  return std::visit(
      llvm::makeVisitor(
          [](const Race& race) {
            return race.kind == Race::Kind::Repetition ? "a race of equal stores" : "a race";
          },
          [](const MissedSync& missed) {
            return missed.isBarrier ? "a missed barrier" : "a lane missing from a warp function";
          },
          [](const Overrun& overrun) {
            return overrun.hasInferredLength() ? "an overrun of an inferred length" : "an overrun";
          },
          [](const BarrierMismatch&) { return "a barrier whose counts do not match"; },
          [](const Misalignment&) { return "a misaligned access"; },
          [](const Overshoot&) { return "an unguarded access under a grid that overshoots"; },
          [](const EmptyRow&) { return "an access to a row that may be empty"; },
          [](const UnwrittenRead&) { return "a read of unwritten shared memory"; },
          [](const Overflow&) { return "an overflow of an index"; },
          [](const DroppedTail&) { return "a set of items that no thread takes"; }),
      fault);
}

void addTo(Faults& faults, AnyFault fault) {
  std::visit(llvm::makeVisitor(
                 [&](Race& race) { faults.races.push_back(std::move(race)); },
                 [&](MissedSync& missed) {
                   (missed.isBarrier ? faults.barriers : faults.warpSyncs).push_back(std::move(missed));
                 },
                 [&](BarrierMismatch& mismatch) { faults.mismatches.push_back(std::move(mismatch)); },
                 [&](Misalignment& misaligned) { faults.misalignments.push_back(std::move(misaligned)); },
                 [&](Overrun& overrun) { faults.overruns.push_back(std::move(overrun)); },
                 [&](Overshoot& overshoot) { faults.overshoots.push_back(std::move(overshoot)); },
                 [&](EmptyRow& row) { faults.emptyRows.push_back(std::move(row)); },
                 [&](UnwrittenRead& read) { faults.unwrittenReads.push_back(std::move(read)); },
                 [&](Overflow& overflow) { faults.overflows.push_back(std::move(overflow)); },
                 [&](DroppedTail& tail) { faults.droppedTails.push_back(std::move(tail)); }),
             fault);
}

} // namespace cudalint
