#include "analysis/execute/StepCompiler.h"
#include "analysis/facts/Variables.h"

#include <llvm/IR/IntrinsicInst.h>

namespace cudalint {
namespace {

constexpr unsigned kWorkOfAccess = 4;
constexpr unsigned kWorkOfFunction = 10;

void addWork(const llvm::Instruction& instruction, Segment& segment) {
  const bool isReal = instruction.getType()->isFPOrFPVectorTy();
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  const bool isFused = intrinsic && llvm::is_contained({llvm::Intrinsic::fma, llvm::Intrinsic::fmuladd},
                                                       intrinsic->getIntrinsicID());
  const bool isFunction =
      isReal &&
      (primitiveOf(instruction) == Primitive::Approximate ||
       instruction.getOpcode() == llvm::Instruction::FDiv ||
       (intrinsic && llvm::is_contained({llvm::Intrinsic::sqrt, llvm::Intrinsic::pow, llvm::Intrinsic::log2},
                                        intrinsic->getIntrinsicID())));
  if (addressOf(instruction))
    segment.work += kWorkOfAccess;
  else if (isFunction)
    segment.work += kWorkOfFunction;
  else if (llvm::isa<llvm::BinaryOperator, llvm::CallInst>(instruction))
    ++segment.work;
  if (isReal && (isFunction || intrinsic || llvm::isa<llvm::BinaryOperator>(instruction)))
    segment.flops += isFused ? 2 : 1;
}

class ProgramCompiler {
public:
  ProgramCompiler(const KernelFacts& facts, const Kernel& kernel)
      : facts_(facts), kernel_(kernel), structure_(facts.structure),
        registers_(program_, facts.structure.function().getDataLayout()),
        steps_(program_, registers_, facts) {}

  Program run() {
    // Register 0 takes the results that nobody reads.
    registers_.fresh();
    for (const auto& [loop, known] : facts_.loops)
      addLoop(*loop, known);
    for (const llvm::BasicBlock* block : structure_.blocks())
      addSegment(*block);
    // By now every value that a phi takes has its registers.
    for (const auto [block, segment] : llvm::zip(structure_.blocks(), program_.segments))
      for (const auto [index, target] : llvm::enumerate(llvm::successors(block)))
        segment.edges.push_back(edgeOf(*block, *target, index));
    for (const auto [id, segment] : llvm::enumerate(program_.segments))
      segment.onlyPicksValues = onlyPicksValues(id);
    for (const IndexBound& bound : facts_.indexBounds)
      program_.indexBounds.emplace_back(registers_.scalar(bound.index), registers_.scalar(bound.bound));
    const auto offsets = sharedOffsetsOf(structure_.function());
    for (Storage& storage : program_.storage)
      storage.array.sharedOffset = offsets.lookup(storage.variable);
    return std::move(program_);
  }

private:
  bool onlyPicksValues(SegmentId branch) const {
    constexpr SegmentId kLongestChoice = 12;
    const SegmentId rejoin = program_.segments[branch].rejoin;
    if (rejoin <= branch || rejoin - branch > kLongestChoice) return false;
    const auto isGlobalWrite = [&](const Step& step) {
      return step.op >= Op::Store && step.op <= Op::CompareExchange &&
             (step.op != Op::Store || kernel_.accesses[step.id].space == MemorySpace::Global);
    };
    return llvm::all_of(llvm::seq(branch, rejoin), [&](SegmentId id) {
      const Segment& segment = program_.segments[id];
      const auto steps =
          llvm::ArrayRef(program_.steps).take_front(segment.endStep).drop_front(segment.firstStep);
      return (id == branch || (!segment.startsWithSync && llvm::none_of(steps, isGlobalWrite))) &&
             llvm::all_of(segment.edges, [&](const Edge& edge) {
               return edge.target > id && edge.leavesLoop == kNone && edge.entersLoop == kNone;
             });
    });
  }

  uint32_t indexOf(const llvm::Loop* loop) const { return facts_.loops.find(loop) - facts_.loops.begin(); }

  void addLoop(const llvm::Loop& loop, const LoopFacts& known) {
    const SegmentId header = structure_.rankOf(loop.getHeader());
    LoopPlan plan{.facts = &known, .header = header, .end = header + loop.getNumBlocks()};
    for (const llvm::PHINode& phi : loop.getHeader()->phis())
      for (const auto [id, piece] : llvm::zip(registers_.of(&phi), registers_.piecesOf(phi.getType())))
        plan.carried.push_back({id, llvm::is_contained(known.counters, &phi) ? piece.bits : uint8_t{0}});
    for (const llvm::ICmpInst* test : known.tests) {
      plan.tests.push_back(tests_[test] = program_.testLoops.size());
      program_.testLoops.push_back(program_.loops.size());
    }
    for (const auto [id, access] : llvm::enumerate(facts_.accesses))
      if (kernel_.accesses[id].op != AccessOp::Load && loop.contains(access.instruction))
        plan.stores.push_back(id);
    program_.loops.push_back(std::move(plan));
  }

  void addSegment(const llvm::BasicBlock& block) {
    Segment segment{.block = &block,
                    .firstStep = static_cast<uint32_t>(program_.steps.size()),
                    .startsWithSync = isSyncPoint(block.front())};
    for (const llvm::Instruction& instruction : block) {
      steps_.compile(instruction);
      addWork(instruction, segment);
      if (const auto test = tests_.find(&instruction);
          test != tests_.end() && program_.steps.back().op == Op::Compare)
        program_.steps.back().id = test->second;
      if (!addressOf(instruction) || segment.effect != kNone) continue;
      const AccessId id = facts_.ids.lookup(&instruction);
      if (kernel_.accesses[id].op != AccessOp::Load && kernel_.accesses[id].space != MemorySpace::Local)
        segment.effect = id;
    }
    segment.endStep = program_.steps.size();
    if (const llvm::BranchInst* branch = conditionalBranchOf(block)) {
      segment.condition = registers_.scalar(branch->getCondition());
      segment.branch = facts_.ids.lookup(branch);
      if (const llvm::BasicBlock* rejoin = structure_.rejoinOf(&block))
        segment.rejoin = structure_.rankOf(rejoin);
    }
    program_.segments.push_back(std::move(segment));
  }

  std::vector<Copy> copiesOf(const llvm::BasicBlock& source, const llvm::BasicBlock& target) {
    std::vector<Copy> copies;
    for (const llvm::PHINode& phi : target.phis())
      for (const auto [to, from] :
           llvm::zip(registers_.of(&phi), registers_.of(phi.getIncomingValueForBlock(&source))))
        if (to != from) copies.push_back({to, from});
    std::vector<Copy> ordered;
    for (Copy& copy : copies)
      if (llvm::any_of(copies, [&](const Copy& other) { return other.to == copy.from; })) {
        ordered.push_back({registers_.fresh(), copy.from});
        copy.from = ordered.back().to;
      }
    llvm::append_range(ordered, copies);
    return ordered;
  }

  Edge edgeOf(const llvm::BasicBlock& source, const llvm::BasicBlock& target, unsigned successor) {
    Edge edge{.target = structure_.rankOf(&target), .copies = copiesOf(source, target)};
    if (structure_.loops().isLoopHeader(&target)) {
      const llvm::Loop* loop = structure_.loops().getLoopFor(&target);
      (loop->contains(&source) ? edge.repeatsLoop : edge.entersLoop) = indexOf(loop);
    } else if (!edge.copies.empty()) {
      edge.firstChooser = structure_.firstChooserRank(&target);
    }
    if (const llvm::Loop* loop = structure_.loops().getLoopFor(&source); loop && !loop->contains(&target))
      edge.leavesLoop = indexOf(loop);
    if (const llvm::BranchInst* branch = conditionalBranchOf(source))
      edge.selectivity = selectivityOf(*branch, successor, facts_);
    return edge;
  }

  const KernelFacts& facts_;
  const Kernel& kernel_;
  const Structure& structure_;
  Program program_;
  RegisterAllocator registers_;
  StepCompiler steps_;
  llvm::DenseMap<const llvm::Instruction*, uint32_t> tests_;
};

} // namespace

Program compileProgram(const KernelFacts& facts, const Kernel& kernel) {
  return ProgramCompiler(facts, kernel).run();
}

} // namespace cudalint
