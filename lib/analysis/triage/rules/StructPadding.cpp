#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const UnwrittenRead* read = atHand.as<UnwrittenRead>();
  if (!read) return Verdict::keep();
  const Access& access = atHand.access(read->event.access);
  return Verdict::dropIf(
      access.copiesStruct &&
      read->offset % std::max({1U, access.recordBytes, atHand.array(read->array).elementBytes}) != 0);
}

const RegisteredRule kRule({
    .name = "struct-padding",
    .reason = "A copy of a struct reads its padding too, which nothing ever writes.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
