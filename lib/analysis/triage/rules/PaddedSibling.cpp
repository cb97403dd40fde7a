#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const Overrun* overrun = atHand.as<Overrun>();
  if (!overrun || !overrun->bound || overrun->bound->isInclusive) return Verdict::keep();
  const IndexBound& stated = atHand.facts().indexBounds[overrun->bound->id];
  const bool isSameArray = atHand.trial.seen->trace.lastArrays[stated.sibling] == overrun->array;
  // An index that moves with a loop is not one for each thread of the grid.
  const bool walks = !atHand.facts().dependences.of(stated.index).loopBounds.empty();
  const bool mayBePadded = !isSameArray && (!walks || atHand.access(stated.access).op != AccessOp::Load);
  if (atHand.array(overrun->array).bytes || mayBePadded ||
      (isSameArray && atHand.access(stated.access).op == AccessOp::Store))
    return Verdict::dropIf(true);
  return Verdict::demote(Premise::Kind::InferredLength,
                         "it takes the test before another access to give the length of this array too");
}

const RegisteredRule kRule({
    .name = "padded-sibling",
    .reason = "An access outside the guard that others have may go to an array that is sized by the grid or "
              "padded on purpose, as in `out[i] = i < n ? in[i] : 0`.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
