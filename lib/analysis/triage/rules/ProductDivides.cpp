#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  constexpr uint64_t kHandful = 8;
  const Overshoot* overshoot = atHand.as<Overshoot>();
  if (!overshoot || !atHand.launch.covers[overshoot->axis]) return Verdict::keep();
  const Term items = atHand.launch.covers[overshoot->axis]->items.core();
  return Verdict::dropIf(items.op() == TermOp::Mul && items.symbols().size() > 1 &&
                         kHandful % atHand.trial.run.covers[overshoot->axis]->divisor == 0);
}

const RegisteredRule kRule({
    .name = "product-divides",
    .reason = "The number of items is a product of sizes, such as heads times their width, and is divided by "
              "8 or less. Such a product nearly always divides.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
