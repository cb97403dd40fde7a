#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

/// Whether data lets the thread get there after it, or its block, has drawn from a counter.
bool followsTicket(const MemoryEvent& event, const KernelFacts& facts) {
  return event.control >= DataControl::Open &&
         llvm::any_of(llvm::ArrayRef(facts.accesses).take_front(event.access), [](const AccessFacts& access) {
           return access.isPolled && llvm::isa<llvm::AtomicRMWInst>(access.instruction) &&
                  access.address.all.threadAxes() == 0;
         });
}

Verdict judge(const Case& atHand) {
  const Race* race = atHand.observedRace();
  return Verdict::dropIf(race && race->kind == Race::Kind::Conflict &&
                         race->first.thread.block != race->second.thread.block &&
                         followsTicket(race->first, atHand.facts()) &&
                         (atHand.facts().hasFence || followsTicket(race->second, atHand.facts()) ||
                          atHand.access(race->first.access).op == AccessOp::Load));
}

const RegisteredRule kRule({
    .name = "last-block-ticket",
    .reason = "After a fence, the block that draws the last ticket from a counter may use what the others "
              "wrote. A made-up counter can give that ticket to an earlier block.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
