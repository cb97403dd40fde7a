// SROA takes `float4 v = p[i]` apart; the compiler puts aligned neighbours back into one wide request.
#include "analysis/facts/KernelFacts.h"

#include <map>

namespace cudalint {
namespace {

struct Part {
  AccessId id = 0;
  uint64_t alignment = 1;
};

void mergeRun(const std::multimap<int64_t, Part>& parts, Kernel& kernel) {
  for (auto leader = parts.begin(); leader != parts.end(); ++leader) {
    Access& first = kernel.accesses[leader->second.id];
    for (unsigned width = std::min<uint64_t>(16, leader->second.alignment);
         width > first.bytes && first.requestBytes != 0; width /= 2) {
      llvm::SmallVector<AccessId> followers;
      int64_t end = leader->first + first.bytes;
      for (auto next = parts.find(end); next != parts.end(); next = parts.find(end)) {
        const Access& follower = kernel.accesses[next->second.id];
        if (end + follower.bytes > leader->first + width || follower.requestBytes == 0 || follower.bytes == 0)
          break;
        followers.push_back(next->second.id);
        end += follower.bytes;
      }
      // A load may take an unused last member along; a store may not.
      const int64_t needed = first.op == AccessOp::Load ? width * 3 / 4 : width;
      if (followers.empty() || end - leader->first < needed) continue;
      first.requestBytes = width;
      for (const AccessId follower : followers)
        kernel.accesses[follower].requestBytes = 0;
      break;
    }
  }
}

} // namespace

void mergeNeighbouringAccesses(const KernelFacts& facts, Kernel& kernel) {
  const llvm::DataLayout& layout = facts.structure.function().getDataLayout();
  std::map<std::tuple<const llvm::BasicBlock*, const llvm::Value*, AccessOp>, std::multimap<int64_t, Part>>
      runs;
  for (const auto [id, known] : llvm::enumerate(facts.accesses)) {
    const llvm::Instruction& instruction = *known.instruction;
    if (instruction.isAtomic() || instruction.isVolatile()) continue;
    const llvm::Value* address = addressOf(instruction);
    llvm::APInt offset(layout.getIndexTypeSizeInBits(address->getType()), 0);
    const llvm::Value* base = address->stripAndAccumulateConstantOffsets(layout, offset, true);
    runs[{instruction.getParent(), base, kernel.accesses[id].op}].emplace(
        offset.getSExtValue(),
        Part{static_cast<AccessId>(id), llvm::getLoadStoreAlignment(&instruction).value()});
  }
  for (const auto& [key, parts] : runs)
    mergeRun(parts, kernel);
}

} // namespace cudalint
