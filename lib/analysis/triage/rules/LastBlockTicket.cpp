#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

bool drawsTicket(const KernelFacts& facts) {
  return facts.hasFence && llvm::any_of(facts.accesses, [](const AccessFacts& access) {
           return access.ordering == Ordering::Acquires &&
                  llvm::isa<llvm::AtomicRMWInst>(access.instruction) && !access.address.all.variesByThread();
         });
}

Verdict judge(const Case& atHand) {
  const Race* race = atHand.observedRace();
  return Verdict::dropIf(race && race->kind == Race::Kind::Conflict &&
                         race->first.thread.block != race->second.thread.block &&
                         std::max(race->first.control, race->second.control) == DataControl::Selective &&
                         drawsTicket(atHand.facts()));
}

const RegisteredRule kRule({
    .name = "last-block-ticket",
    .reason = "After a fence, the block that draws the last ticket from a counter may use what the others "
              "wrote. A made-up counter can give that ticket to an earlier block.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
