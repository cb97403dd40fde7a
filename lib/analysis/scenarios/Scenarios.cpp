#include "analysis/scenarios/Scenarios.h"

#include "gpu/Limits.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <numeric>

namespace cudalint {
namespace {

using Kind = Scenario::Kind;

constexpr std::array<int64_t, 5> kBlockLengths{256, 128, 1024, 64, 32};
constexpr std::array<Dim3, 5> kBlockSides{{{16, 16, 16}, {32, 8, 4}, {32, 32, 32}, {8, 8, 8}, {4, 4, 4}}};
constexpr int64_t kLargeSize = 4096;
/// The cube of this still fits 32 bits.
constexpr int64_t kLargeSizeAmongSeveral = 1024;
constexpr int64_t kSizeForFewBlocks = 1 << 20;
/// Equal sizes would make every quotient 1, and every row one element long.
constexpr int64_t kDivisorOfSizes = 8;
constexpr int64_t kUnequalStep = 256;
constexpr int64_t kMargin = 4;
constexpr int64_t kStep = 2;
constexpr int64_t kLessThanABlock = 37;
constexpr uint64_t kItemsPerThread = 64;
/// No memory holds an item for each thread of a larger launch.
constexpr uint64_t kMostThreads = uint64_t{1} << 40;
/// Far above any size, pairwise unrelated, and multiples of 16 so that they divide by an element's size.
constexpr std::array<int64_t, 8> kWideStrides{16 * 8209,  16 * 22433, 16 * 12821, 16 * 30557,
                                              16 * 17389, 16 * 26881, 16 * 10657, 16 * 19993};

class Chooser {
public:
  Chooser(LaunchCase& launchCase, const KernelFacts& facts, unsigned shapeChoice, Solver& solver)
      : case_(launchCase), facts_(facts), symbols_(launchCase.symbols), shapeChoice_(shapeChoice),
        solver_(solver) {}

  std::vector<Scenario> choose() {
    std::optional<Scenario> large = largeScenario(Kind::Aligned);
    if (!large) return {};
    for (const auto& [symbol, role] : case_.roles)
      if (const std::optional<int64_t> bound = case_.facts.statedBoundOf(symbol, large->values))
        if (symbols_[symbol].origin != SymbolOrigin::Opaque || symbols_[symbol].hasStatedRange)
          case_.statedBounds[symbol] = *bound;

    if (!case_.launch.goesByTypes) addOrdinaryScenarios(*large);
    const auto findsFaults = [](const Scenario& each) { return each.canRun && each.seeksFaults(); };
    if (!case_.launch.goesByTypes && llvm::none_of(scenarios_, findsFaults)) solveForLaunch(*large);
    if (!case_.statedBounds.empty()) add(limitScenario());
    if (!facts_.narrowArithmetic.empty()) add(hugeScenario());
    return std::move(scenarios_);
  }

  std::vector<Scenario> chooseUnequal() {
    for (const bool rises : {true, false}) {
      SymbolValues values = wanted(Kind::Aligned, kLargeSizeAmongSeveral);
      llvm::SmallVector<SymbolId> sizes;
      for (const auto& [symbol, role] : case_.roles)
        if (role == SymbolRole::Size && values[symbol] == kLargeSizeAmongSeveral) sizes.push_back(symbol);
      for (const auto [index, symbol] : llvm::enumerate(sizes))
        values[symbol] = kUnequalStep * static_cast<int64_t>(1 + (rises ? index : sizes.size() - 1 - index));
      if (sizes.size() > 1) add(build(Kind::Unequal, values));
    }
    return std::move(scenarios_);
  }

  std::vector<Scenario> chooseFixed() {
    constexpr int64_t kRaggedSize = 75;
    constexpr int64_t kRoundSize = 128;
    add(build(Kind::Ragged, wanted(Kind::Dense, kRaggedSize)));
    // Several sizes differ, so that a rewrite cannot mix them up.
    SymbolValues values = wanted(Kind::Dense, kRoundSize);
    int64_t size = 0;
    for (const auto& [symbol, role] : case_.roles)
      if (role == SymbolRole::Size && values[symbol] == kRoundSize) values[symbol] = size += kRoundSize;
    add(build(Kind::Unequal, values));
    return std::move(scenarios_);
  }

private:
  std::optional<Scenario> build(Kind kind, const SymbolValues& values) {
    std::optional<SymbolValues> satisfying = case_.facts.satisfyNear(values, solver_);
    if (!satisfying) return std::nullopt;
    Scenario scenario{.kind = kind, .values = std::move(*satisfying), .seed = kind == Kind::Ragged ? 1U : 0U};
    evaluateLaunch(scenario, case_);
    return scenario;
  }

  /// Equal sizes can give an empty grid, or a block that is too large. This finds the nearest that do not.
  void solveForLaunch(const Scenario& scenario) {
    constexpr int64_t kLargestSize = 1 << 24;
    Query query{.conditions = case_.conditionsToRun(), .near = scenario.values};
    for (const auto& [symbol, role] : case_.roles) {
      const auto given = scenario.values.find(symbol);
      if (given != scenario.values.end() && symbols_[symbol].origin == SymbolOrigin::Opaque &&
          symbols_[symbol].usual)
        query.domains[symbol] = {given->second, given->second};
      else if (role > SymbolRole::Flag)
        query.domains[symbol] = {1, kLargestSize};
    }
    const Answer answer = solver_.decideQuickly(query);
    if (!answer.isSat()) return;
    Scenario solved{.kind = Kind::Beyond, .values = answer.model};
    evaluateLaunch(solved, case_);
    if (solved.canRun) scenarios_.push_back(std::move(solved));
  }

  bool anySymbol(llvm::function_ref<bool(const Symbol&, SymbolRole)> predicate) const {
    return llvm::any_of(case_.roles,
                        [&](const auto& entry) { return predicate(symbols_[entry.first], entry.second); });
  }

  void addOrdinaryScenarios(const Scenario& large) {
    const int64_t span = largestDivisorIn(large);
    const auto threads = static_cast<int64_t>(large.block.count());
    std::optional<Scenario> stated;
    if (!anySymbol(
            [](const Symbol& symbol, SymbolRole role) { return role > SymbolRole::Flag && !symbol.usual; }))
      stated = build(Kind::Stated, wanted(Kind::Stated, 1));
    const bool isSizeFree = anySymbol([](const Symbol& symbol, SymbolRole role) {
      return role > SymbolRole::Flag && (!symbol.usual || symbol.origin == SymbolOrigin::Input);
    });
    if (isSizeFree) {
      add(raggedScenario(Kind::Smallest, (span > 1 ? span : threads) + 1));
      if (!anySymbol([](const Symbol& symbol, SymbolRole role) {
            return role == SymbolRole::Size && symbol.origin != SymbolOrigin::Input;
          }))
        add(raggedScenario(Kind::Smallest, kLessThanABlock));
      add(raggedScenario(Kind::Ragged, 2 * std::max(span, threads) + 35));
      add(large);
      add(beyondScenario());
    }
    Scenario* measured = stated ? add(stated) : nullptr;
    if (!measured || !measured->canRun) measured = add(largeScenario(Kind::Dense));
    if (!measured && isSizeFree) measured = add(large);
    if (measured) measured->measuresCosts = true;
    // Other data takes other branches, and other flags other paths.
    const bool hasFlags = anySymbol(
        [](const Symbol& symbol, SymbolRole role) { return role == SymbolRole::Flag && !symbol.usual; });
    if (stated && !isSizeFree && (facts_.hasDataBranch || hasFlags)) {
      std::optional<Scenario> again = build(Kind::Stated, wanted(Kind::Ragged, 1));
      if (again) scenarios_.emplace_back(*again).seed = 1;
    }
  }

  /// Returns the scenario with those values, which may be an earlier one.
  Scenario* add(const std::optional<Scenario>& scenario) {
    if (!scenario) return nullptr;
    const auto same = std::ranges::find(scenarios_, scenario->values, &Scenario::values);
    if (same == scenarios_.end()) return &scenarios_.emplace_back(*scenario);
    if (scenario->kind == Kind::Aligned || scenario->kind == Kind::Stated) same->kind = scenario->kind;
    return &*same;
  }

  int64_t largestDivisorIn(const Scenario& scenario) const {
    TermEvaluator evaluate(scenario.values);
    uint64_t largest = 1;
    for (const std::optional<CoverTerms>& cover : case_.covers)
      if (cover) largest = std::max(largest, cover->evaluate(evaluate).divisor);
    return static_cast<int64_t>(std::min<uint64_t>(largest, kSizeForFewBlocks));
  }

  int64_t blockShape(SymbolId symbol) const {
    const auto openAxes =
        llvm::count_if(case_.launch.block, [](const Term& size) { return size.value() != 1; });
    if (openAxes <= 1) return kBlockLengths[shapeChoice_];
    const auto axis =
        llvm::find_if(case_.launch.block, [&](const Term& size) { return size.symbols().contains(symbol); });
    Dim3 sides = kBlockSides[shapeChoice_];
    if (const uint64_t bound = facts_.lowered.maxThreads; bound >= 32 && sides.x * sides.y > bound)
      sides = {32, bound / 32, 1};
    return static_cast<int64_t>(sides[axis - case_.launch.block.begin()]);
  }

  int64_t sizeOf(SymbolId symbol, Kind kind, int64_t size) const {
    if (case_.margins.contains(symbol)) return kMargin;
    if (case_.steps.contains(symbol)) return kStep;
    if (kind == Kind::Dense && case_.divisors.contains(symbol)) return std::min(size, kDivisorOfSizes);
    // The bound itself is likely to be a round number.
    const auto bound = case_.statedBounds.find(symbol);
    const bool isRagged = kind == Kind::Smallest || kind == Kind::Ragged;
    if (!isRagged || bound == case_.statedBounds.end() || size <= bound->second) return size;
    return (kind == Kind::Smallest ? bound->second / 16 : bound->second * 3 / 4) | 1;
  }

  SymbolValues wanted(Kind kind, int64_t size) const {
    SymbolValues values;
    unsigned strides = 0;
    for (const auto& [id, role] : case_.roles) {
      const Symbol& symbol = symbols_[id];
      int64_t& value = values[id] = 1;
      const bool keepsUsual =
          symbol.origin != SymbolOrigin::Input || kind == Kind::Stated || role != SymbolRole::Size;
      if (symbol.usual && keepsUsual)
        value = *symbol.usual;
      else if (role == SymbolRole::Size)
        value = sizeOf(id, kind, size);
      // In `bytes / elementSize` only the first is a stride.
      else if (role != SymbolRole::BlockShape && role > SymbolRole::Flag && case_.divisors.contains(id))
        value = 1;
      else if (kind == Kind::Dense && role != SymbolRole::BlockShape && case_.leadingDimensions.contains(id))
        value = size;
      else if (role == SymbolRole::BlockShape)
        value = blockShape(id);
      else if (role == SymbolRole::StoreStride && kind < Kind::Dense)
        value = kWideStrides[(strides++ + (kind == Kind::Aligned ? 3 : 0)) % kWideStrides.size()];
      else if (role <= SymbolRole::Flag && kind == Kind::Ragged)
        value = role == SymbolRole::Flag ? 0 : 1;
    }
    return values;
  }

  /// The first of those sizes that can run, or else the first that satisfies the facts.
  std::optional<Scenario> firstRunnable(Kind kind, llvm::ArrayRef<int64_t> sizes) {
    constexpr unsigned kMostFailures = 3;
    std::optional<Scenario> fallback;
    unsigned failures = 0;
    for (const int64_t size : sizes) {
      std::optional<Scenario> scenario = build(kind, wanted(kind, size));
      // Facts that could not be met from several starts will hardly be from the next.
      if (!scenario && !fallback && ++failures == kMostFailures) break;
      if (scenario && scenario->canRun) return scenario;
      if (!fallback) fallback = std::move(scenario);
    }
    return fallback;
  }

  std::optional<Scenario> raggedScenario(Kind kind, int64_t size) {
    std::optional<Scenario> scenario = firstRunnable(kind, {size, 4 * size + 1, size / 2 | 1, 67, 19, 5});
    return scenario && scenario->canRun ? scenario : std::nullopt;
  }

  std::optional<Scenario> largeScenario(Kind kind) {
    const auto sizes =
        llvm::count_if(case_.roles, [](const auto& entry) { return entry.second == SymbolRole::Size; });
    int64_t size = sizes > 1 ? kLargeSizeAmongSeveral : kLargeSize;
    std::optional<Scenario> scenario = firstRunnable(kind, {size, 256, 64, 32, 16, 4, 1 << 16, 1 << 20});
    if (!scenario || !scenario->canRun) return scenario;
    const int64_t span = largestDivisorIn(*scenario);
    const bool isFixedGrid =
        llvm::all_of(case_.launch.grid, [](const Term& each) { return each.value().has_value(); });
    if (kind == Kind::Dense && isFixedGrid && sizes == 1)
      size = std::max<int64_t>(kSizeForFewBlocks,
                               kItemsPerThread *
                                   llvm::PowerOf2Ceil(scenario->grid.count() * scenario->block.count()));
    else if (size % span != 0 || size < 4 * span)
      size = std::max(std::lcm(size, span), 4 * span);
    else
      return scenario;
    std::optional<Scenario> larger = build(kind, wanted(kind, size));
    return larger && larger->canRun ? larger : scenario;
  }

  /// `n > 2000 ? 512 : 256` and `min(blocks, 65535)` have an arm that ordinary sizes do not take.
  std::optional<Scenario> beyondScenario() {
    llvm::SmallVector<Term> choices;
    for (const Term& size : llvm::concat<const Term>(case_.launch.grid, case_.launch.block))
      size.forEachPart([&](const Term& part) {
        if (part.op() == TermOp::Select) choices.push_back(part.operands()[0]);
      });
    const auto armsOf = [&](const Scenario& scenario) {
      TermEvaluator evaluate(scenario.values);
      return llvm::map_to_vector(choices, [&](const Term& choice) { return evaluate(choice); });
    };
    if (choices.empty() || llvm::count(llvm::make_second_range(case_.roles), SymbolRole::Size) != 1)
      return std::nullopt;
    for (const int64_t size : {(1 << 14) + 3, (1 << 21) + 3, (1 << 27) + 3}) {
      std::optional<Scenario> scenario = build(Kind::Beyond, wanted(Kind::Beyond, size));
      if (scenario && scenario->canRun && llvm::none_of(scenarios_, [&](const Scenario& other) {
            return armsOf(other) == armsOf(*scenario);
          }))
        return scenario;
    }
    return std::nullopt;
  }

  std::optional<Scenario> limitScenario() {
    SymbolValues values = wanted(Kind::Limit, 2);
    for (const auto& [symbol, role] : case_.roles)
      if (symbols_[symbol].usual) values[symbol] = *symbols_[symbol].usual;
    // `n <= INT_MAX` guards a conversion, and says nothing of the sizes that are meant.
    for (const auto& [symbol, bound] : case_.statedBounds)
      if (bound < INT32_MAX / 2 || symbols_[symbol].bits > 32 || symbols_[symbol].hasStatedRange)
        values[symbol] = bound;
    return build(Kind::Limit, values);
  }

  std::optional<Scenario> hugeScenario() {
    SymbolSet wide;
    for (const auto [slot, term] : llvm::zip(facts_.lowered.slots, case_.slotTerms))
      for (const SymbolId symbol : slot.bits == 64 ? term.symbols() : SymbolSet())
        if (symbols_[symbol].bits == 64 && case_.roles[symbol] == SymbolRole::Size && !symbols_[symbol].usual)
          wide.insert(symbol);
    // Dimensions that are read from some struct are 64-bit by habit; a parameter's type, or a lone count, is
    // a promise.
    const bool isLone = llvm::count(llvm::make_second_range(case_.roles), SymbolRole::Size) == 1;
    std::erase_if(
        wide, [&](SymbolId symbol) { return !isLone && symbols_[symbol].origin == SymbolOrigin::Opaque; });
    std::erase_if(wide, [&](SymbolId symbol) {
      return case_.isolated.blockCounts.contains(symbol) && !case_.launch.grid[0].symbols().contains(symbol);
    });
    if (wide.empty()) return std::nullopt;
    for (const SymbolId symbol : case_.launch.grid[0].symbols())
      if (symbols_[symbol].bits == 64 && case_.roles[symbol] == SymbolRole::Size && !symbols_[symbol].usual)
        wide.insert(symbol);
    // Among several sizes no single one is likely to pass 32 bits, but their product is.
    const std::vector<int64_t> sizes =
        isLone ? std::vector<int64_t>{(int64_t{1} << 32) + (1 << 16), (int64_t{1} << 31) + (1 << 16)}
               : std::vector<int64_t>{1 << 17, 65520, 1 << 12};
    for (const int64_t size : sizes) {
      SymbolValues values = wanted(Kind::Huge, 32);
      for (const SymbolId symbol : wide)
        values[symbol] = case_.statedBounds.contains(symbol) ? case_.statedBounds[symbol] : size;
      std::optional<Scenario> scenario = build(Kind::Huge, values);
      if (scenario && scenario->canRun && scenario->grid.count() <= kMostThreads / scenario->block.count())
        return scenario;
    }
    return std::nullopt;
  }

  LaunchCase& case_;
  const KernelFacts& facts_;
  llvm::ArrayRef<Symbol> symbols_;
  unsigned shapeChoice_;
  Solver& solver_;
  std::vector<Scenario> scenarios_;
};

} // namespace

unsigned shapeChoicesOf(const LaunchCase& launchCase) {
  return !launchCase.isGuessed &&
                 llvm::is_contained(llvm::make_second_range(launchCase.roles), SymbolRole::BlockShape)
             ? kBlockLengths.size()
             : 1;
}

std::string_view purposeOf(const Scenario& scenario) {
  switch (scenario.kind) {
  case Kind::Stated: return "the source's own sizes";
  case Kind::Smallest: return "small sizes that do not divide";
  case Kind::Ragged: return "sizes that do not divide";
  case Kind::Aligned: return "round sizes";
  case Kind::Beyond: return "sizes for which the launcher chooses otherwise";
  case Kind::Steered: return scenario.goal;
  case Kind::Unequal: return "unequal sizes";
  case Kind::Dense: return "costs alone";
  case Kind::Limit: return "the largest sizes that the source allows";
  case Kind::Huge: break;
  }
  return "overflows alone";
}

void evaluateLaunch(Scenario& scenario, const LaunchCase& launchCase) {
  TermEvaluator evaluate(scenario.values);
  const gpu::Limits limits;
  scenario.canRun = true;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    scenario.grid[axis] = evaluate(launchCase.launch.grid[axis]);
    scenario.block[axis] = evaluate(launchCase.launch.block[axis]);
    scenario.canRun &=
        scenario.grid[axis] - 1 < limits.gridSize[axis] && scenario.block[axis] - 1 < limits.blockSize[axis];
  }
  for (const Term& argument : llvm::concat<const Term>(launchCase.slotTerms, launchCase.bufferSizes))
    if (argument) evaluate(argument);
  scenario.canRun &= scenario.block.count() <= limits.threadsPerBlock &&
                     (scenario.kind == Kind::Stated || !evaluate.hasOverflowed());
}

std::vector<Scenario> chooseFixedScenarios(LaunchCase& launchCase, const KernelFacts& facts, Solver& solver) {
  return Chooser(launchCase, facts, 0, solver).chooseFixed();
}

std::vector<Scenario> chooseUnequalScenarios(LaunchCase& launchCase, const KernelFacts& facts,
                                             unsigned shapeChoice, Solver& solver) {
  return Chooser(launchCase, facts, shapeChoice, solver).chooseUnequal();
}

std::vector<Scenario> chooseScenarios(LaunchCase& launchCase, const KernelFacts& facts, unsigned shapeChoice,
                                      Solver& solver) {
  return Chooser(launchCase, facts, shapeChoice, solver).choose();
}

} // namespace cudalint
