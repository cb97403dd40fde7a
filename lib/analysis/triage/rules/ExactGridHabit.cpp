#include "analysis/triage/Rule.h"

namespace cudalint {
namespace {

Verdict judge(const Case& atHand) {
  const Overshoot* overshoot = atHand.as<Overshoot>();
  if (!overshoot || atHand.trial.run.covers[overshoot->axis]) return Verdict::keep();
  return Verdict::dropIf(atHand.facts().assumesOfParameters || atHand.facts().assumesOfLaunch ||
                         atHand.launch.isolated.fileHasExactGrids);
}

const RegisteredRule kRule({
    .name = "exact-grid-habit",
    .reason = "No launch is in sight, but the kernel asserts something of its sizes, or the file's other "
              "launches all divide exactly. Its grid is then taken to be exact too.",
    .judge = judge,
});

} // namespace
} // namespace cudalint
