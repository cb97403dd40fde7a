#include "driver/inspect/Describe.h"

#include "driver/Discovery.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {

std::string describePlace(const Position& position) {
  return shortPath(position.file) + ":" + std::to_string(position.line);
}

std::string describeTrial(const Run& run) {
  return "grid " + run.grid.str() + ", block " + run.block.str() +
         (run.values.empty() ? "" : ", " + run.values) + ": " + run.log->purpose;
}

std::string describeRuling(const Ruling& ruling, const Kernel& kernel, unsigned line) {
  std::string text = ruling.what;
  const auto other =
      llvm::find_if(ruling.sites, [&](SiteId site) { return kernel.siteOf(site).position.line != line; });
  if (other != ruling.sites.end())
    text += " with line " + std::to_string(kernel.siteOf(*other).position.line);
  if (!ruling.droppedBy.empty()) return text + ": dropped by the rule '" + ruling.droppedBy + "'";
  return text + (ruling.premises.empty() ? ": stands, as an error"
                                         : ": stands, as a warning, since " + clausesOf(ruling.premises));
}

} // namespace cudalint
