#include "analysis/triage/Triage.h"

#include "analysis/detect/grid/GridFit.h"
#include "analysis/triage/Premises.h"
#include "analysis/triage/Rule.h"
#include "analysis/triage/Rules.h"
#include "model/Invariant.h"

namespace cudalint {
namespace {

std::vector<Rule>& registry() {
  static std::vector<Rule> rules;
  return rules;
}

std::vector<Evidence> evidenceOf(const Trial& trial, const PreparedKernel& kernel, const LaunchCase& launch) {
  std::vector<AnyFault> faults = trial.seen->sightings;
  if (trial.seeksFaults() && !launch.launch.goesByTypes)
    llvm::append_range(faults, findMisfits({kernel, launch, trial}));
  std::ranges::stable_sort(faults, {}, [](const AnyFault& fault) { return fault.index(); });
  std::vector<Evidence> evidence;
  evidence.reserve(faults.size());
  for (AnyFault& fault : faults)
    evidence.push_back({std::move(fault)});
  return evidence;
}

void judge(Evidence& evidence, const Case& atHand, llvm::ArrayRef<std::string> disabledRules) {
  Premises demotions;
  for (const Rule& rule : registry()) {
    if (llvm::is_contained(disabledRules, rule.name)) continue;
    Verdict verdict = rule.judge(atHand);
    if (verdict.premise) demotions.push_back(std::move(*verdict.premise));
    if (!verdict.drops) continue;
    // A rule that finds no race at all prevails over one that finds it benign.
    if (evidence.stands() || !verdict.idiom)
      std::tie(evidence.droppedBy, evidence.idiom) = std::pair{rule.name, verdict.idiom};
    if (!verdict.idiom) return;
  }
  if (!evidence.stands()) return;
  evidence.premises() = premisesOf(atHand, std::move(demotions));
  checkInvariant((controlOf(evidence.fault) == DataControl::None || !evidence.premises().empty()),
                 "what data decides is no error");
  checkInvariant((!atHand.launch.isGuessed || !evidence.premises().empty()),
                 "no error rests on a guessed launch");
}

} // namespace

RegisteredRule::RegisteredRule(const Rule& rule) {
  registry().insert(std::ranges::upper_bound(registry(), rule.name, {}, &Rule::name), rule);
}

std::vector<RuleSummary> triageRules() {
  std::vector<RuleSummary> rules;
  for (const Rule& rule : registry())
    rules.push_back({rule.name, rule.reason});
  return rules;
}

void triage(llvm::MutableArrayRef<Trial> trials, const PreparedKernel& kernel, const LaunchCase& launch,
            llvm::ArrayRef<std::string> disabledRules, const std::set<FaultKey>& avoidedByOtherShapes) {
  for (Trial& trial : trials) {
    if (!trial.seen) continue;
    trial.evidence = evidenceOf(trial, kernel, launch);
    for (Evidence& evidence : trial.evidence)
      judge(evidence, {evidence, trial, trials, kernel, launch, avoidedByOtherShapes}, disabledRules);
  }
}

} // namespace cudalint
