#include "checks/support/Overflows.h"

#include "checks/support/Wording.h"

namespace cudalint {

std::vector<KernelOverflow> firstOverflowsOf(const Unit& unit, bool wantsLimits) {
  const auto rankOf = [](const Overflow& overflow) {
    return std::tuple(overflow.showsLimit, !overflow.premises.empty(),
                      overflow.size ? overflow.size->bytesPerUnit << overflow.size->bits : UINT64_MAX);
  };
  std::map<Position, KernelOverflow> byKernel;
  for (const Kernel& kernel : unit.kernels) {
    for (const Run& run : kernel.runs) {
      if (run.faults.overflows.empty()) continue;
      KernelOverflow& first = byKernel[kernel.range.begin];
      if (!first.overflow || rankOf(run.faults.overflows.front()) < rankOf(*first.overflow))
        first = {&kernel, &run, &run.faults.overflows.front()};
    }
  }
  std::vector<KernelOverflow> overflows;
  llvm::copy_if(llvm::make_second_range(byKernel), std::back_inserter(overflows),
                [&](const KernelOverflow& each) { return each.overflow->showsLimit == wantsLimits; });
  return overflows;
}

std::string thresholdOf(const std::optional<BreakingSize>& size) {
  if (!size) return "";
  const std::string array =
      size->array.empty() || llvm::is_contained(size->array, '(') ? "the array" : "'" + size->array + "'";
  const std::string bytes = byteSize(size->bytesPerUnit << size->bits);
  if (size->elementBytes != size->bytesPerUnit) return " once " + array + " passes " + bytes;
  return llvm::formatv(" once {0} passes 2^{1} elements, {2}", array, size->bits, bytes);
}

std::string thresholdOf(const HostProduct& product, const Unit& unit) {
  return thresholdOf(
      BreakingSize{unit.host.buffers[product.buffer].name, product.isSigned ? 31U : 32U, product.bytesPerUnit,
                   product.bytesPerUnit == 1 ? 0 : static_cast<unsigned>(product.bytesPerUnit)});
}

std::string subjectOf(const Expression& expression) {
  return expression.text.empty() ? "this index" : "'" + expression.text + "'";
}

} // namespace cudalint
