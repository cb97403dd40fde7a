#include "analysis/scenarios/AssumedLaunches.h"

#include "analysis/facts/Variables.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

namespace cudalint {
namespace {

constexpr size_t kMostCandidates = 8;
constexpr uint64_t kMostThreads = 1024;
constexpr uint64_t kBlocksPerAxis = 3;

/// The constants in `blockIdx.x * 32 + threadIdx.x`; zero where there is none.
Dim3 tileOf(const KernelFacts& facts) {
  Dim3 tile{0, 0, 0};
  for (const llvm::Instruction& instruction : llvm::instructions(facts.structure.function())) {
    if (instruction.getOpcode() != llvm::Instruction::Mul) continue;
    for (const unsigned side : {0, 1}) {
      const llvm::Value* index = withoutCasts(instruction.getOperand(side));
      const auto* factor = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1 - side));
      const unsigned axes =
          primitiveOf(*index) == Primitive::Special ? facts.dependences.of(index).all.blockAxes() : 0;
      if (factor && axes != 0) tile[std::countr_zero(axes)] = factor->getLimitedValue();
    }
  }
  return tile;
}

/// In `tile + 132 * threadIdx.y` each row of threads has a row of 132 cells, halo and all.
uint64_t sharedRowOf(const KernelFacts& facts) {
  for (const AccessFacts& access : facts.accesses) {
    if (spaceOf(*llvm::getUnderlyingObject(addressOf(*access.instruction), 0)) != MemorySpace::Shared)
      continue;
    for (const llvm::Value* index : indicesOf(addressOf(*access.instruction))) {
      const auto* product = llvm::dyn_cast<llvm::MulOperator>(index);
      if (!product || facts.dependences.of(product).all != Origins::special(SpecialRegister::ThreadIdx, 1))
        continue;
      for (const llvm::Value* factor : product->operand_values())
        if (const auto* cells = llvm::dyn_cast<llvm::ConstantInt>(factor)) return cells->getLimitedValue();
    }
  }
  return 0;
}

/// A block that no GPU would take is halved until one would.
Dim3 runnable(Dim3 block) {
  constexpr uint64_t kDeepestBlock = 64;
  block.z = std::min(block.z, kDeepestBlock);
  while (block.count() > kMostThreads)
    (block.x >= block.y ? block.x : block.y) /= 2;
  return block;
}

/// Whether threadIdx.y and z only go into a flat index, as with cooperative groups, so that any shape will
/// do.
bool flattensThreadIndex(const KernelFacts& facts) {
  const auto scalesByBlock = [&](const llvm::User* user) {
    return llvm::isa<llvm::BinaryOperator>(user) &&
           facts.dependences.of(user).all.axesOf(SpecialRegister::BlockDim) != 0 &&
           facts.dependences.of(user).all.blockAxes() == 0;
  };
  return llvm::all_of(facts.structure.function().getEntryBlock(), [&](const llvm::Instruction& instruction) {
    const bool isOuterIndex = primitiveOf(instruction) == Primitive::Special &&
                              facts.dependences.of(&instruction).all.threadAxes() > 1;
    return !isOuterIndex || llvm::all_of(instruction.users(), scalesByBlock);
  });
}

std::vector<Dim3> likelyBlocksOf(const KernelFacts& facts, const Program& program) {
  const unsigned axes =
      facts.specials.threadAxes() > 1 && flattensThreadIndex(facts) ? 1 : facts.specials.threadAxes();
  if (axes == 0) return {{1, 1, 1}};
  const uint64_t bound = facts.lowered.maxThreads;
  const Dim3 tile = tileOf(facts);
  std::vector<Dim3> blocks;
  if (std::has_single_bit(axes)) {
    std::vector<uint64_t> lengths{bound, tile[std::countr_zero(axes)]};
    for (const Storage& storage : program.storage)
      if (storage.array.space == MemorySpace::Shared && storage.array.extents.size() == 1 &&
          storage.array.extents[0] > 32)
        lengths.insert(lengths.end(), {std::bit_floor(storage.array.extents[0]), storage.array.extents[0]});
    lengths.insert(lengths.end(), {256, 128, 32, 64, 1024, 512});
    for (const uint64_t length : lengths)
      if (length >= 16 || length == bound) blocks.emplace_back()[std::countr_zero(axes)] = length;
  } else if (axes < 4) {
    // A block may cover its tile in several passes.
    for (const uint64_t passes : {1, 2, 4})
      blocks.push_back({tile.x, tile.y / passes});
    for (const Storage& storage : program.storage)
      if (const auto& extents = storage.array.extents;
          storage.array.space == MemorySpace::Shared && extents.size() == 2)
        blocks.insert(blocks.end(),
                      {{std::bit_floor(extents[1]), std::bit_floor(extents[0])}, {extents[1], extents[0]}});
    blocks.push_back({sharedRowOf(facts), tile.y});
    blocks.insert(blocks.end(), {{32, bound / 32}, {16, 16}, {32, 8}, {32, 4}, {32, 32}, {8, 8}, {32, 1}});
  } else {
    blocks.insert(blocks.end(), {tile, {32, 4, 2}, {8, 8, 4}, {8, 8, 8}, {4, 4, 4}, {32, 1, 1}});
  }
  llvm::erase_if(blocks,
                 [&](const Dim3& block) { return block.count() - 1 >= (bound != 0 ? bound : kMostThreads); });
  std::ranges::stable_partition(blocks, [&](const Dim3& block) { return block.count() == bound; });
  if (blocks.empty()) blocks.push_back({std::min(bound, kMostThreads)});
  return blocks;
}

} // namespace

std::vector<IsolatedLaunch> assumeLaunches(const PreparedKernel& kernel, const IsolatedLaunch& unknown) {
  const KernelFacts& facts = kernel.facts;
  const LaunchHint& hint = unknown.hint;
  std::vector<IsolatedLaunch> launches;
  std::set<Dim3> seen;
  std::optional<Dim3> cluster = facts.lowered.cluster;
  if (!cluster && facts.usesCluster && !hint.grid) cluster = Dim3{2, 1, 1};
  // An axis that only seeds a random number need not be one of the grid's.
  Origins placing;
  for (const AccessFacts& access : facts.accesses)
    placing |=
        access.address.all | (access.control.all.hasData() ? access.control.growth : access.control.all);
  for (const Dim3& block :
       hint.block ? std::vector{runnable(*hint.block)} : likelyBlocksOf(facts, kernel.program)) {
    if (!seen.insert(block).second || launches.size() == kMostCandidates) continue;
    std::vector<Symbol>& symbols = launches.emplace_back(unknown).symbols;
    Launch& launch = launches.back().launch.emplace();
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      const auto sizeOf = [&](const char* name, uint64_t usual, bool isFixed) {
        if (isFixed || !facts.assumesOfLaunch) return Term::constant(usual, 32);
        symbols.push_back({std::string(name) + axisName(axis), 32, SymbolOrigin::Opaque, usual});
        return Term::symbol(symbols.size() - 1, 32);
      };
      const bool readsBlockIndex = (placing.blockAxes() >> axis & 1) != 0;
      if (cluster) launch.cluster[axis] = Term::constant((*cluster)[axis], 32);
      launch.block[axis] = sizeOf("blockDim.", block[axis], hint.block.has_value());
      // An assertion that ties it to a parameter is to move the parameter.
      if (!launch.block[axis].value())
        launch.facts.push_back(
            Term::binary(TermOp::ULess, launch.block[axis], Term::constant(kMostThreads + 1, 32)));
      launch.grid[axis] =
          sizeOf("gridDim.",
                 hint.grid ? (*hint.grid)[axis]
                           : (readsBlockIndex ? kBlocksPerAxis : 1) * cluster.value_or(Dim3())[axis],
                 hint.grid.has_value());
    }
  }
  return launches;
}

} // namespace cudalint
