#include "analysis/scenarios/Planning.h"

#include "analysis/execute/Address.h"
#include "analysis/execute/Arithmetic.h"

namespace cudalint {
namespace {

constexpr uint64_t kLargestWholeGrid = 64;
constexpr uint64_t kLargestCluster = 16;

std::vector<PlannedBlock> tellingBlocksOf(const Scenario& scenario) {
  std::vector<PlannedBlock> blocks;
  const auto add = [&](const Dim3& place, bool isRequired) {
    if (llvm::none_of(blocks, [&](const PlannedBlock& each) { return each.place == place; }))
      blocks.push_back({place, isRequired});
  };
  const Dim3& grid = scenario.grid;
  const Dim3 last{grid.x - 1, grid.y - 1, grid.z - 1};
  const auto alongAxis = [&](unsigned axis, uint64_t index) {
    Dim3 place{0, 0, 0};
    place[axis] = std::min(index, last[axis]);
    return place;
  };
  for (const Dim3& place : scenario.places)
    add(place, true);
  // A steered run is there for its goals, and what lies elsewhere the others have seen.
  const bool isAside = !scenario.places.empty();
  if (scenario.kind != Scenario::Kind::Huge) add({0, 0, 0}, !isAside);
  if (scenario.kind < Scenario::Kind::Dense)
    for (unsigned axis = 0; axis < kAxes; ++axis)
      add(alongAxis(axis, 1), !isAside);
  add(last, scenario.kind != Scenario::Kind::Dense && !isAside);
  if (scenario.kind >= Scenario::Kind::Limit || scenario.kind == Scenario::Kind::Steered) return blocks;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    add(alongAxis(axis, UINT64_MAX), false);
    add(alongAxis(axis, 2), false);
  }
  if (grid.count() <= kLargestWholeGrid && scenario.kind != Scenario::Kind::Aligned)
    for (uint64_t index = 0; index < grid.count(); ++index)
      add(grid.placeOf(index), false);
  return blocks;
}

Argument realArgument(const Term& term, const Slot& slot, unsigned seed) {
  const Piece piece{.bits = static_cast<uint8_t>(slot.bits), .kind = ScalarKind::Real};
  if (!term || slot.bits < 32)
    return {madeUpValue(mix(slot.parameter, slot.offset), piece, seed & ~1U), true};
  return {slot.bits == 64
              ? *term.value()
              : std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(*term.value())))};
}

/// Parts of one workspace whose places could not be followed are taken to lie apart, like any other pointers.
bool liesSomewhere(const BufferPointer& pointer, const LaunchCase& launchCase) {
  const bool isOpaque = llvm::any_of(pointer.offset.symbols(), [&](SymbolId id) {
    return launchCase.symbols[id].origin == SymbolOrigin::Opaque &&
           launchCase.roles.at(id) == SymbolRole::Other;
  });
  return isOpaque && llvm::any_of(launchCase.slotPointers, [&](const std::optional<BufferPointer>& other) {
           return other && other->buffer == pointer.buffer && !other->offset.sameAs(pointer.offset);
         });
}

} // namespace

ExecutionPlan planExecution(const PreparedKernel& kernel, const LaunchCase& launchCase,
                            const Scenario& scenario) {
  TermEvaluator evaluate(scenario.values);
  ExecutionPlan plan{.grid = scenario.grid,
                     .block = scenario.block,
                     .cluster = launchCase.clusterIn(scenario.values).value_or(Dim3()),
                     .arrays = {Array{}},
                     .blocks = tellingBlocksOf(scenario),
                     .steering = scenario.steering,
                     .seed = scenario.seed,
                     .measuresCosts = scenario.measuresCosts,
                     .seeksFaults = scenario.seeksFaults(),
                     .isReversed = scenario.isReversed};
  if (plan.cluster.count() - 1 >= kLargestCluster) plan.cluster = {};
  if (plan.isReversed) std::ranges::reverse(plan.blocks);
  for (const Storage& storage : kernel.program.storage) {
    Array& array = plan.arrays.emplace_back(storage.array);
    if (array.isDynamicShared && launchCase.launch.sharedBytes)
      array.bytes = evaluate(launchCase.launch.sharedBytes);
  }

  for (const auto [index, slot, term, given] :
       llvm::enumerate(kernel.facts.lowered.slots, launchCase.slotTerms, launchCase.slotPointers)) {
    if (slot.kind != Slot::Kind::Pointer) {
      plan.arguments.push_back(slot.kind == Slot::Kind::Real ? realArgument(term, slot, scenario.seed)
                                                             : Argument{term ? evaluate(term) : 1, !term});
      continue;
    }
    const std::optional<BufferPointer> pointer =
        given && given->buffer && liesSomewhere(*given, launchCase) ? std::nullopt : given;
    if ((pointer && !pointer->buffer) || scenario.nullPointers.contains(index)) {
      plan.arguments.emplace_back();
      continue;
    }
    auto array = llvm::find_if(plan.arrays,
                               [&](const Array& each) { return pointer && each.buffer == pointer->buffer; });
    if (array == plan.arrays.end()) {
      array = plan.arrays.insert(array, {.name = slot.name,
                                         .elementBytes = slot.elementBytes,
                                         .buffer = pointer ? pointer->buffer : std::nullopt});
      if (const Term bytes = pointer ? launchCase.isolated.buffers[*pointer->buffer].bytes : Term())
        array->bytes = evaluate.signedValue(bytes);
    }
    const auto skew = scenario.skews.find(index);
    plan.arguments.push_back(
        {address::startOf(array - plan.arrays.begin()) + (pointer ? evaluate(pointer->offset) : 0) +
         (skew == scenario.skews.end() ? 0 : skew->second * std::max(1U, slot.elementBytes))});
  }
  return plan;
}

} // namespace cudalint
