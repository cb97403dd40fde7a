#include "checks/fixes/support/Rows.h"

#include "checks/fixes/support/Launches.h"

#include <cmath>
#include <set>

namespace cudalint {
namespace {

bool isShapedLike(const Array& array, const SyntaxNode& instance) {
  const auto agrees = [](uint64_t extent, const SyntaxNode* written) { return written->value == extent; };
  return std::ranges::equal(array.extents, llvm::drop_begin(instance.children), agrees);
}

} // namespace

std::vector<IntervalFinder> findersFor(const SyntaxNode& instance, const Nodes& functions,
                                       const CheckContext& context) {
  std::vector<IntervalFinder> finders;
  std::set<std::string> seen;
  const auto add = [&](const Dim3& block, const Launch* launch) {
    std::string key = block.str();
    for (const ArgumentField& field :
         launch ? llvm::ArrayRef(launch->arguments) : llvm::ArrayRef<ArgumentField>())
      key += field.value && field.value.value() ? " " + std::to_string(*field.value.value()) : " ?";
    if (seen.insert(key).second) finders.emplace_back(block, launch);
  };
  const auto isIt = [&](const Array& array) {
    return array.space == MemorySpace::Shared && isShapedLike(array, instance);
  };
  for (const SyntaxNode* function : functions)
    for (const Kernel* kernel : kernelsOf(*function, context)) {
      if (llvm::none_of(kernel->runs, [&](const Run& run) { return llvm::any_of(run.arrays, isIt); }))
        continue;
      for (const Run& run : kernel->runs)
        if (run.origins.block != SizeOrigin::Chosen || run.costs) add(run.block, context.launchOf(run));
      for (const Launch* launch : launchesOf(*kernel, context))
        if (llvm::all_of(launch->block, [](const Term& side) { return side && side.value(); }))
          add({*launch->block[0].value(), *launch->block[1].value(), *launch->block[2].value()}, launch);
    }
  return finders;
}

bool mayKeepToItsRow(const SyntaxNode& element, double width, llvm::MutableArrayRef<IntervalFinder> finders,
                     Audit& audit) {
  for (IntervalFinder& finder : finders) {
    const Interval column = finder.whereItStands(element[1]);
    if (column.low >= 0 && column.high < width) continue;
    // `tile[0][i]` is how an array of rows is indexed flat.
    const Interval row = finder.anywhere(bare(element[0])[1]);
    if ((std::isfinite(column.low) && std::isfinite(column.high)) || row.low == row.high) return false;
    audit.doubt("the index at " + placeOf(element) + " may leave its row");
  }
  return true;
}

} // namespace cudalint
