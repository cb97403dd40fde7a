#include "analysis/scenarios/LargeSizes.h"

#include "analysis/link/Growth.h"
#include "analysis/scenarios/Questions.h"
#include "gpu/Limits.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

namespace cudalint {
namespace {

using llvm::Instruction;
using Kind = SummaryVariable::Kind;

/// Each costs a search, and a kernel needs one finding.
constexpr unsigned kMostIndices = 12;
/// A loaded index is taken to pick one of at most this many rows.
constexpr int64_t kMostLoadedRows = 1 << 20;
/// Small enough for a product of five, and large enough to fill a tile.
constexpr int64_t kFirstSize = 64;
constexpr int64_t kLargestDimension = 1 << 22;
constexpr int64_t kLargestSetting = 1024;
constexpr uint64_t kMostThreads = uint64_t{1} << 40;

/// A 32-bit value that goes into an address, and nothing narrow after it.
struct NarrowIndex {
  AccessId access = 0;
  /// The index itself, then the 32-bit arithmetic that it is made of.
  std::vector<const Instruction*> operations;
  /// The 64-bit factors that it is multiplied with on its way, and the constant ones.
  std::vector<const llvm::Value*> factors;
  double scale = 1;
  /// No division or cast follows the first of the operations.
  bool isUndivided = false;
};

void collectOperations(const llvm::Value* value, const KernelFacts& facts,
                       llvm::SmallPtrSetImpl<const llvm::Value*>& seen, NarrowIndex& index) {
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (!instruction || !seen.insert(value).second) return;
  using namespace llvm::PatternMatch;
  const bool isNarrow = facts.narrowArithmetic.contains(instruction);
  // A remainder is as small as its divisor, whatever types the two have.
  if (llvm::is_contained({Instruction::SRem, Instruction::URem}, instruction->getOpcode()) ||
      (llvm::isa<llvm::TruncInst>(instruction) &&
       match(instruction->getOperand(0), m_IRem(m_Value(), m_Value()))))
    return;
  if (isNarrow) index.operations.push_back(instruction);
  if (isNarrow || instruction->isIntDivRem() || instruction->getOpcode() == Instruction::Sub ||
      llvm::isa<llvm::CastInst, llvm::PHINode>(instruction))
    for (const llvm::Value* operand : instruction->operands())
      collectOperations(operand, facts, seen, index);
}

void collectIndices(const llvm::Value* value, NarrowIndex path, const KernelFacts& facts,
                    llvm::SmallPtrSetImpl<const llvm::Value*>& seen, std::vector<NarrowIndex>& indices) {
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (!instruction || !seen.insert(value).second) return;
  if (value->getType()->isIntegerTy(32)) {
    llvm::SmallPtrSet<const llvm::Value*, 16> parts;
    collectOperations(value, facts, parts, path);
    if (path.operations.empty()) return;
    path.isUndivided = path.operations.front() == value;
    indices.push_back(std::move(path));
    return;
  }
  if (const auto* address = llvm::dyn_cast<llvm::GEPOperator>(value)) {
    collectIndices(address->getPointerOperand(), path, facts, seen, indices);
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scaled;
    llvm::APInt constant(64, 0);
    address->collectOffset(instruction->getDataLayout(), 64, scaled, constant);
    for (const auto& [term, bytes] : scaled) {
      path.scale = std::abs(bytes.signedRoundToDouble());
      collectIndices(term, path, facts, seen, indices);
    }
    return;
  }
  const unsigned opcode = instruction->getOpcode();
  if (!llvm::is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, opcode) &&
      !llvm::isa<llvm::CastInst, llvm::PHINode>(instruction))
    return;
  for (const auto [side, operand] : llvm::enumerate(instruction->operand_values())) {
    NarrowIndex longer = path;
    if (opcode == Instruction::Mul) longer.factors.push_back(instruction->getOperand(1 - side));
    collectIndices(operand, std::move(longer), facts, seen, indices);
  }
}

/// In program order, each once.
std::vector<NarrowIndex> narrowIndicesOf(const PreparedKernel& kernel) {
  std::vector<NarrowIndex> indices;
  llvm::SmallPtrSet<const llvm::Value*, 32> seen;
  for (const auto [id, access] : llvm::enumerate(kernel.described.accesses))
    if (access.space == MemorySpace::Global)
      collectIndices(addressOf(*kernel.facts.accesses[id].instruction), {.access = static_cast<AccessId>(id)},
                     kernel.facts, seen, indices);
  return indices;
}

double bytesPerUnitOf(const NarrowIndex& index, IrTerms& terms, const SymbolValues& values) {
  TermEvaluator evaluate(values);
  double bytes = index.scale;
  for (const llvm::Value* factor : index.factors)
    if (const Term term = terms.of(factor)) bytes *= std::max<double>(1, evaluate.signedValue(term));
  return bytes;
}

bool isFreeSize(SymbolId id, const LaunchCase& launchCase) {
  const auto role = launchCase.roles.find(id);
  if (role == launchCase.roles.end() || role->second <= SymbolRole::Flag ||
      role->second == SymbolRole::BlockShape)
    return false;
  const Symbol& symbol = launchCase.symbols[id];
  return (!symbol.usual || symbol.origin == SymbolOrigin::Input) && symbol.name != kTurnName &&
         !launchCase.isolated.boundedOutOfSight.contains(id);
}

class WrapSearch {
public:
  WrapSearch(const PreparedKernel& kernel, const LaunchCase& launchCase, const Scenario& base)
      : kernel_(kernel), case_(launchCase), base_(base), questions_(kernel.facts, launchCase) {}

  /// False if it has no size to grow.
  bool aimAt(const NarrowIndex& index) {
    Summaries& summaries = questions_.summaries();
    index_ = &index;
    operations_.clear();
    variables_.clear();
    sizes_.clear();
    loads_.clear();
    SymbolSet symbols;
    for (const Instruction* operation : index.operations) {
      operations_.emplace_back(summaries.of(operation), kernel_.facts.narrowArithmetic.lookup(operation));
      operations_.back().first.collectSymbols(symbols);
      if (operation->getOpcode() == Instruction::Mul) noteLoadedRows(operations_.back().first);
    }
    const llvm::Value* address = addressOf(*kernel_.facts.accesses[index.access].instruction);
    const llvm::Value* array = llvm::getUnderlyingObjectAggressive(address);
    offset_ = summaries.offsetOf(address, array);
    const std::optional<BufferPointer> pointer =
        primitiveOf(*array) == Primitive::Parameter ? case_.slotPointers[selectorOf(*array)] : std::nullopt;
    arrayBytes_ = pointer && pointer->buffer ? case_.isolated.buffers[*pointer->buffer].bytes : Term();
    offset_.collectSymbols(symbols);
    guard_ = summaries.conditionToReach(kernel_.facts.accesses[index.access].instruction->getParent());
    for (const SymbolId id : symbols)
      if (const SummaryVariable* variable = summaries.variableOf(id);
          variable && variable->kind <= Kind::Turn)
        variables_.push_back(id);
    llvm::stable_sort(variables_, [&](SymbolId a, SymbolId b) {
      return (summaries.variableOf(a)->kind == Kind::Block) > (summaries.variableOf(b)->kind == Kind::Block);
    });
    for (const Instruction* operation : index.operations) {
      const Dependence sources = kernel_.facts.dependences.of(operation);
      for (const SymbolId id : case_.symbolsOf(sources.all | sources.loopBounds))
        if (isFreeSize(id, case_)) sizes_.insert(id);
    }
    return !sizes_.empty();
  }

  bool isMeantToBeWide() const {
    return llvm::any_of(sizes_, [&](SymbolId id) {
      return case_.symbols[id].isWide && !case_.isolated.blockCounts.contains(id);
    });
  }

  /// The more sizes go into an index, the smaller they can be for it to wrap. Rows that data picks come from
  /// a pool, which is larger still.
  std::pair<bool, size_t> reach() const { return {!loads_.empty(), sizes_.size()}; }

  std::optional<Scenario> run() {
    SymbolValues start = questions_.summaries().valuesIn({{0, 0, 0}, {0, 0, 0}}, base_.values);
    for (const SymbolId id : sizes_) {
      SymbolValues smaller = start;
      smaller[id] = std::min(start[id], kFirstSize);
      if (case_.facts.holdFor(smaller) && canRun(smaller)) start = std::move(smaller);
    }
    SymbolSet grown = sizes_;
    grown.insert(loads_.begin(), loads_.end());
    const std::optional<SymbolValues> values =
        growPast(1, start, grown, [&](const SymbolValues& trial) { return fullnessAt(trial); });
    if (!values) return std::nullopt;
    SymbolValues model = farthest(*values);
    std::erase_if(model, [&](const auto& entry) {
      const SummaryVariable* variable = questions_.summaries().variableOf(entry.first);
      return variable && variable->kind > Kind::Turn && !loads_.contains(entry.first);
    });
    std::optional<Scenario> scenario =
        questions_.scenarioFor(model, llvm::to_vector(llvm::make_first_range(operations_)), base_);
    if (!scenario) return std::nullopt;
    scenario->kind = Scenario::Kind::Huge;
    scenario->moved.clear();
    return scenario;
  }

private:
  /// `table[i] * stride`, as opposed to an offset that is loaded whole.
  void noteLoadedRows(const Term& product) {
    if (product.op() != TermOp::Mul) return;
    for (const unsigned side : {0, 1}) {
      if (product.operands()[1 - side].value()) continue;
      for (const SymbolId id : product.operands()[side].symbols())
        if (const SummaryVariable* variable = questions_.summaries().variableOf(id);
            variable && variable->kind == Kind::Loaded &&
            kernel_.facts.accesses[variable->index].instruction->getType()->getIntegerBitWidth() >= 32 &&
            !questions_.mentions(product.operands()[1 - side], Kind::Loaded))
          loads_.insert(id);
    }
  }

  bool passesGuard(const SymbolValues& values) const { return TermEvaluator(values)(guard_) != 0; }

  /// The last block, thread and turn that get to the access, on the assumption that earlier ones do too.
  SymbolValues farthest(SymbolValues values) {
    const auto lastOf = [&](const SummaryVariable& variable) {
      if (variable.kind == Kind::Turn) return variable.domain.highest;
      const Term& size =
          (variable.kind == Kind::Block ? case_.launch.grid : case_.launch.block)[variable.index];
      return static_cast<int64_t>(TermEvaluator(values)(size)) - 1;
    };
    // A guard that data decides, or one that keeps the first threads out, is for the run to pass.
    const bool isGuardKnown = passesGuard(values);
    for (const SymbolId id : variables_) {
      const SummaryVariable& variable = *questions_.summaries().variableOf(id);
      const int64_t last = lastOf(variable);
      const auto passesWith = [&](int64_t value) {
        values[id] = value;
        return !isGuardKnown || passesGuard(values);
      };
      if (variable.kind != Kind::Turn && passesWith(last)) continue;
      int64_t low = 0;
      int64_t high = 1;
      while (high <= last && passesWith(high))
        low = std::exchange(high, 2 * high);
      // Nothing that can be seen ends the loop.
      if (high > last && variable.kind == Kind::Turn && !isBoundedByConstant(variable)) low = high = 0;
      for (high = std::min(high, last + 1); high - low > 1;)
        (passesWith(low + (high - low) / 2) ? low : high) = low + (high - low) / 2;
      values[id] = low;
    }
    return values;
  }

  bool isBoundedByConstant(const SummaryVariable& turn) const {
    return std::next(kernel_.facts.loops.begin(), turn.index)->second.tripCount.has_value();
  }

  /// What code out of sight provides is one dimension of several, or else a property of the device or a
  /// setting.
  int64_t largestValueOf(SymbolId id) const {
    const Symbol& symbol = case_.symbols[id];
    if (symbol.origin != SymbolOrigin::Opaque) return INT64_MAX;
    return std::max(base_.values.at(id),
                    symbol.isWide || !isMeantToBeWide() ? kLargestDimension : kLargestSetting);
  }

  bool canRun(const SymbolValues& values) const {
    Scenario scenario{.kind = Scenario::Kind::Huge, .values = values};
    evaluateLaunch(scenario, case_);
    return scenario.canRun && scenario.grid.count() <= kMostThreads / scenario.block.count();
  }

  bool fitsCard(const SymbolValues& values) {
    TermEvaluator evaluate(values);
    double bytes = 0;
    for (const Term& size : case_.bufferSizes)
      bytes = std::max(bytes, size ? static_cast<double>(evaluate(size)) : 0);
    return canRun(values) && bytes <= kMoreThanAnyCard &&
           (!case_.launch.sharedBytes ||
            evaluate(case_.launch.sharedBytes) <= gpu::limitsFor(90).sharedBytesPerBlockOptIn) &&
           bytesPerUnitOf(*index_, questions_.summaries(), values) * limitOf(true) < kMoreThanAnyCard / 2 + 1;
  }

  /// The largest share of its range that an operation takes.
  std::optional<double> fullnessAt(const SymbolValues& values) {
    if (llvm::any_of(loads_, [&](SymbolId id) { return values.at(id) > kMostLoadedRows; }) ||
        llvm::any_of(sizes_, [&](SymbolId id) { return values.at(id) > largestValueOf(id); }) ||
        !case_.facts.holdFor(values) || !fitsCard(values))
      return std::nullopt;
    const SymbolValues far = farthest(values);
    TermEvaluator evaluate(far);
    double fullness = 0;
    for (const auto& [term, isSigned] : operations_)
      fullness = std::max(fullness, exactValueOf(term, isSigned, evaluate) / limitOf(isSigned));
    // The rest of the address may have left any card's memory before this index wraps.
    if (fullness <= 1 && static_cast<double>(evaluate.signedValue(offset_)) > kMoreThanAnyCard)
      return std::nullopt;
    // Sizes that take it past the end of its array do not belong together.
    if (arrayBytes_ &&
        offsetAt(far, fullness > 1) > 2 * static_cast<double>(evaluate.signedValue(arrayBytes_)))
      return std::nullopt;
    return fullness;
  }

  /// Once the index wraps, only what it was meant to be tells where the access goes. Zero if that is unknown.
  double offsetAt(const SymbolValues& values, bool wraps) {
    TermEvaluator evaluate(values);
    if (!wraps) return static_cast<double>(evaluate.signedValue(offset_));
    if (!index_->isUndivided) return 0;
    const auto& [term, isSigned] = operations_.front();
    return exactValueOf(term, isSigned, evaluate) * bytesPerUnitOf(*index_, questions_.summaries(), values);
  }

  const PreparedKernel& kernel_;
  const LaunchCase& case_;
  const Scenario& base_;
  Questions questions_;

  const NarrowIndex* index_ = nullptr;
  /// Each with whether it is signed.
  std::vector<std::pair<Term, bool>> operations_;
  Term guard_;
  Term offset_;
  /// Null if unknown.
  Term arrayBytes_;
  std::vector<SymbolId> variables_;
  SymbolSet sizes_;
  SymbolSet loads_;
};

} // namespace

std::optional<Scenario> findWrappingScenario(const PreparedKernel& kernel, const LaunchCase& launchCase,
                                             const Scenario& base, bool seeksLimits) {
  const bool hasWideSize = llvm::any_of(launchCase.symbols, std::mem_fn(&Symbol::isWide));
  if (kernel.facts.narrowArithmetic.empty() || (!hasWideSize && !seeksLimits)) return std::nullopt;
  const std::vector<NarrowIndex> indices = narrowIndicesOf(kernel);
  WrapSearch search(kernel, launchCase, base);
  using Rank = std::pair<bool, std::pair<bool, size_t>>;
  std::vector<std::pair<Rank, const NarrowIndex*>> ranked;
  for (const NarrowIndex& index : indices)
    if (search.aimAt(index) && (seeksLimits || search.isMeantToBeWide()))
      ranked.emplace_back(Rank{search.isMeantToBeWide(), search.reach()}, &index);
  llvm::stable_sort(ranked, [](const auto& a, const auto& b) { return a.first > b.first; });
  for (const auto& [rank, index] : llvm::ArrayRef(ranked).take_front(kMostIndices)) {
    search.aimAt(*index);
    if (std::optional<Scenario> scenario = search.run()) {
      scenario->showsLimit = !rank.first;
      return scenario;
    }
  }
  return std::nullopt;
}

std::optional<BreakingSize> breakingSizeOf(OperationId operation, const PreparedKernel& kernel,
                                           const LaunchCase& launchCase, const Scenario& scenario) {
  const Instruction* wrapping = kernel.facts.operations[operation];
  IrTerms terms(kernel.facts, launchCase.launch, launchCase.slotTerms);
  std::optional<BreakingSize> least;
  for (const NarrowIndex& index : narrowIndicesOf(kernel)) {
    if (!llvm::is_contained(index.operations, wrapping)) continue;
    const unsigned bits = kernel.facts.narrowArithmetic.lookup(wrapping) ? 31 : 32;
    BreakingSize size{.bits = bits,
                      .bytesPerUnit = static_cast<uint64_t>(bytesPerUnitOf(index, terms, scenario.values))};
    size.elementBytes = kernel.described.accesses[index.access].bytes;
    const llvm::Value* array =
        llvm::getUnderlyingObjectAggressive(addressOf(*kernel.facts.accesses[index.access].instruction));
    if (primitiveOf(*array) == Primitive::Parameter) {
      const Slot& slot = kernel.facts.lowered.slots[selectorOf(*array)];
      size.array = slot.name;
      if (slot.elementBytes != 0) size.elementBytes = slot.elementBytes;
    }
    if (!least || size.bytesPerUnit < least->bytesPerUnit) least = size;
  }
  return least;
}

std::optional<LaunchLimit> findLaunchLimit(const LaunchCase& launchCase, const Scenario& base) {
  const gpu::Limits limits;
  const Launch& launch = launchCase.launch;
  const auto wide = [](const Term& size) { return size.resized(64, false); };
  const std::array<std::tuple<Term, uint64_t, std::optional<unsigned>>, 3> sizes{
      {{wide(launch.grid[1]), limits.gridSize[1], 1},
       {wide(launch.grid[2]), limits.gridSize[2], 2},
       {wide(launch.block[0]) * wide(launch.block[1]) * wide(launch.block[2]), limits.threadsPerBlock,
        std::nullopt}}};
  for (const auto& [size, most, axis] : sizes) {
    SymbolSet symbols = size.symbols();
    std::erase_if(symbols, [&](SymbolId id) { return !isFreeSize(id, launchCase); });
    // What the config allows is no mere limit, and makes the launch invalid.
    if (llvm::all_of(symbols, [&](SymbolId id) { return launchCase.symbols[id].hasStatedRange; })) continue;
    const auto valueAt = [&](const SymbolValues& values) {
      return std::optional(static_cast<double>(TermEvaluator(values)(size)));
    };
    std::optional<SymbolValues> values =
        growPast(static_cast<double>(most), base.values, symbols, [&](const SymbolValues& trial) {
          return launchCase.facts.holdFor(trial) &&
                         llvm::all_of(symbols, [&](SymbolId id) { return trial.at(id) <= INT32_MAX; })
                     ? valueAt(trial)
                     : std::nullopt;
        });
    if (!values) continue;
    const SymbolId last = *symbols.rbegin();
    (*values)[last] = leastToPass(static_cast<double>(most), *values, last, valueAt);
    return LaunchLimit{axis, most, describeValues(symbols, *values, launchCase.symbols)};
  }
  return std::nullopt;
}

} // namespace cudalint
