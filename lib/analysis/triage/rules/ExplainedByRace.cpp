#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const UnwrittenRead* read = atHand.as<UnwrittenRead>();
  return Verdict::dropIf(read && llvm::any_of(atHand.trial.seen->sightings, [&](const AnyFault& other) {
                           const auto* race = std::get_if<Race>(&other);
                           return race && race->array == read->array && race->kind == Race::Kind::Conflict;
                         }));
}

const RegisteredRule kRule({
    .name = "explained-by-race",
    .reason = "The read finds the array unwritten only because it races with the write, and the race is "
              "reported instead.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
