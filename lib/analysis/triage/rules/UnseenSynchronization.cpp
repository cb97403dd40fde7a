#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const bool isAboutOrder = atHand.as<Race>() || atHand.as<MissedSync>() || atHand.as<BarrierMismatch>() ||
                            atHand.as<UnwrittenRead>();
  return Verdict::dropIf(isAboutOrder &&
                         llvm::any_of(atHand.facts().lowered.gaps, std::mem_fn(&Gap::maySynchronize)));
}

const RegisteredRule kRule({
    .name = "unseen-synchronization",
    .reason = "The kernel calls code that could not be followed and that may order its threads. The kernel "
              "is partial instead.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
