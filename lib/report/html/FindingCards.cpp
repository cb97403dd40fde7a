#include "report/AccessCost.h"
#include "report/Wording.h"
#include "report/html/Cards.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint::report {
namespace {

/// The memory whose lane diagram illustrates a check's findings, if one does.
std::optional<MemorySpace> spaceIllustrating(llvm::StringRef check) {
  if (check == "bank-conflict") return MemorySpace::Shared;
  if (check == "uncoalesced-access" || check == "array-of-structs") return MemorySpace::Global;
  if (check == "constant-serialization") return MemorySpace::Constant;
  return std::nullopt;
}

/// Null unless the finding is about where the lanes of an access land.
const AccessReport* accessBehind(const Finding& finding, const LintResult& result) {
  const std::optional<MemorySpace> space = spaceIllustrating(finding.check);
  if (!space) return nullptr;
  for (const KernelReport& kernel : result.kernels) {
    if (kernel.name != finding.kernel) continue;
    for (const AccessReport* access : worstFirst(kernel))
      if (access->space == *space && finding.range.contains(access->range.begin)) return access;
  }
  return nullptr;
}

Html headerOf(const Finding& finding, const Page& page) {
  Html where = page.source.linkTo(finding.range.begin);
  if (!finding.kernel.empty()) where += tag("span", {" in ", tag("code", {finding.kernel})});
  return tag("header", {tag("span.badge", {nameOf(finding.severity)}),
                        tag("div", {tag("h3", {finding.message}), tag("p.where", {where})}),
                        tag("code.check", {finding.check})});
}

Html explanationOf(const Finding& finding, const Page& page) {
  Html items;
  for (const std::string& detail : finding.details)
    items += tag("li", {detail});
  for (const Note& note : finding.notes)
    items += tag("li", {note.message, " ", page.source.linkTo(note.position)});
  return items.empty() ? Html() : tag("ul.details", {items});
}

/// What follows the first line is laid out for a terminal, and is often code.
Html helpOf(const Finding& finding) {
  if (finding.help.empty()) return {};
  const auto [first, rest] = llvm::StringRef(finding.help).rtrim('\n').split('\n');
  return tag("div.help", {first, rest.empty() ? Html() : tag("pre", {rest})});
}

Html diagramOf(const Finding& finding, Page& page) {
  const AccessReport* access = accessBehind(finding, page.result);
  const std::optional<LaneMap> map = access ? laneMapOf(*access) : std::nullopt;
  return map ? page.diagrams.figureOf(*map, {}) : Html();
}

} // namespace

Html findingCards(Page& page) {
  Html cards;
  for (const auto& [index, finding] : llvm::enumerate(page.result.findings))
    cards += tag("article.card.finding." + nameOf(finding.severity).str(), {{"id", findingAnchor(index)}},
                 {headerOf(finding, page), page.source.excerptAround(finding), explanationOf(finding, page),
                  helpOf(finding), diagramOf(finding, page)});
  return cards;
}

} // namespace cudalint::report
