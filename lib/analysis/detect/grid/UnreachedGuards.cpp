// `if (i < n)` says that the kernel has n items. If even the last thread's index stays short of that, and no
// loop takes it further, the rest are left out.
#include "analysis/detect/grid/GridFit.h"
#include "analysis/scenarios/Questions.h"

namespace cudalint {
namespace {

struct Reach {
  const llvm::ICmpInst* test = nullptr;
  unsigned axis = 0;
  int64_t items = 0;
  int64_t covered = 0;
  /// Of the index and the bound.
  SymbolSet symbols;
};

class ReachFinder {
public:
  explicit ReachFinder(const GridFit& fit)
      : fit_(fit), summaries_(summariesOf(fit.kernel.facts, fit.launch)) {}

  /// The furthest of all tests against a parameter, if it is used for nothing but those and addresses.
  std::optional<Reach> furthestReachOf(const llvm::Value& bound) {
    std::optional<Reach> furthest;
    for (const llvm::Use& use : bound.uses()) {
      const auto& user = llvm::cast<llvm::Instruction>(*use.getUser());
      if (user.getOpcode() == llvm::Instruction::Mul || llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(user))
        continue;
      std::optional<Reach> reach = llvm::isa<llvm::CastInst>(user) ? furthestReachOf(user) : reachOf(use);
      if (!reach || (furthest && furthest->axis != reach->axis)) return std::nullopt;
      if (!furthest || reach->items - reach->covered < furthest->items - furthest->covered)
        furthest = std::move(reach);
    }
    return furthest;
  }

private:
  /// Nothing if the use is anything but a test of a plain global index along one axis.
  std::optional<Reach> reachOf(const llvm::Use& bound) {
    const KernelFacts& facts = fit_.kernel.facts;
    const Run& run = fit_.trial.run;
    const auto* test = llvm::dyn_cast<llvm::ICmpInst>(bound.getUser());
    if (!test || test->isEquality() || facts.structure.loops().getLoopFor(test->getParent()))
      return std::nullopt;
    const llvm::Value* index = test->getOperand(1 - bound.getOperandNo());
    const Dependence dependence = facts.dependences.of(index);
    const unsigned axes = dependence.growth.globalIndexAxes();
    if (!std::has_single_bit(axes) || dependence.all.threadAxes() != axes ||
        dependence.all.blockAxes() != axes || dependence.all.hasData() ||
        (fit_.kernel.described.gridDimAxes & axes) != 0)
      return std::nullopt;
    const unsigned axis = std::countr_zero(axes);
    const Term indexTerm = summaries_.of(index);
    const Term boundTerm = summaries_.of(bound);
    if (run.block[axis] < 2 || !indexTerm || !boundTerm) return std::nullopt;

    const auto valueIn = [&](const Term& term, uint64_t block, uint64_t threadInBlock) {
      ThreadId thread{{0, 0, 0}, {0, 0, 0}};
      thread.block[axis] = block;
      thread.thread[axis] = threadInBlock;
      return TermEvaluator(summaries_.valuesIn(thread, fit_.trial.scenario.values)).signedValue(term);
    };
    const int64_t first = valueIn(indexTerm, 0, 0);
    const int64_t last = valueIn(indexTerm, run.grid[axis] - 1, run.block[axis] - 1);
    const int64_t before = valueIn(indexTerm, run.grid[axis] - 1, run.block[axis] - 2);
    if (last <= before) return std::nullopt;
    Reach reach{test, axis, valueIn(boundTerm, 0, 0) - first, 2 * last - before - first, boundTerm.symbols()};
    reach.symbols.merge(fit_.launch.symbolsOf(dependence.all.slots()));
    return reach;
  }

  const GridFit& fit_;
  Summaries summaries_;
};

bool dividesDown(const Run& run, unsigned axis) {
  const std::optional<Cover>& cover = run.covers[axis];
  return cover && cover->divisor > 1 && cover->items % cover->divisor != 0 &&
         run.grid[axis] == cover->items / cover->divisor;
}

/// A grid that is sized by something else cannot be held against this bound; nor can a single block, which is
/// for sizes that are known to be small.
bool isMeantToCover(const Reach& reach, const LaunchCase& launch) {
  const Term& grid = launch.launch.grid[reach.axis];
  return reach.symbols == grid.symbols() ||
         (grid.value() > 1U && !launch.covers[reach.axis] && launch.launch.block[reach.axis].value() &&
          reach.symbols.size() == 1);
}

/// Each axis is tested against the size that the grid follows along the other.
bool areCrossed(const Reach& one, const Reach& other, const LaunchCase& launch) {
  return one.axis < other.axis && one.symbols != other.symbols && !one.symbols.empty() &&
         !other.symbols.empty() && one.symbols == launch.launch.grid[other.axis].symbols() &&
         other.symbols == launch.launch.grid[one.axis].symbols();
}

const llvm::BranchInst* branchOn(const llvm::Instruction& test) {
  const auto found = llvm::find_if(test.users(), llvm::IsaPred<llvm::BranchInst>);
  return found == test.user_end() ? nullptr : llvm::cast<llvm::BranchInst>(*found);
}

} // namespace

void findUnreachedGuards(const GridFit& fit, std::vector<AnyFault>& found) {
  const KernelFacts& facts = fit.kernel.facts;
  // A grid that rounds down is another detector's to report.
  if (fit.launch.isGuessed || facts.operations.empty() ||
      llvm::any_of(llvm::seq(kAxes), [&](unsigned axis) { return dividesDown(fit.trial.run, axis); }))
    return;
  ReachFinder finder(fit);
  std::vector<std::pair<const llvm::Instruction*, Reach>> reaches;
  for (const llvm::Instruction& parameter : facts.structure.function().getEntryBlock())
    if (primitiveOf(parameter) == Primitive::Parameter && parameter.getType()->isIntegerTy())
      if (std::optional<Reach> reach = finder.furthestReachOf(parameter))
        reaches.emplace_back(&parameter, std::move(*reach));

  for (const auto& [parameter, reach] : reaches) {
    DroppedTail tail{.kind = DroppedTail::Kind::ShortGrid,
                     .site = SiteId::operation(facts.ids.lookup(branchOn(*reach.test))),
                     .axis = reach.axis,
                     .itemsName = facts.lowered.slots[selectorOf(*parameter)].name,
                     .items = static_cast<uint64_t>(reach.items),
                     .covered = static_cast<uint64_t>(reach.covered)};
    const auto crossed = llvm::find_if(
        reaches, [&](const auto& other) { return areCrossed(reach, other.second, fit.launch); });
    if (crossed != reaches.end()) {
      // The grid does not grow with this bound, so a larger one needs no run of its own.
      tail.items = 2 * tail.covered;
      tail.premises = {{Premise::Kind::InferredLength,
                        "the grid follows '" + tail.itemsName + "' along " + axisName(crossed->second.axis) +
                            " instead, which is right only if the two sizes are equal"}};
    } else if (reach.covered < reach.items && reach.items <= INT32_MAX && isMeantToCover(reach, fit.launch)) {
      tail.premises = {
          {Premise::Kind::InferredLength, "it takes the test of the index to give the number of items"}};
    } else {
      continue;
    }
    found.emplace_back(std::move(tail));
  }
}

} // namespace cudalint
