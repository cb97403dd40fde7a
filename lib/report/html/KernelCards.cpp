#include "report/AccessCost.h"
#include "report/KernelFacts.h"
#include "report/Wording.h"
#include "report/html/Cards.h"
#include "report/html/Roofline.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace cudalint::report {
namespace {

Html tableOf(std::initializer_list<llvm::StringRef> headings, const Html& rows) {
  Html cells;
  for (const llvm::StringRef heading : headings)
    cells += tag("th", {heading});
  return tag("div.scroll", {tag("table", {tag("thead", {tag("tr", {cells})}), tag("tbody", {rows})})});
}

Html meter(llvm::StringRef selector, double share, llvm::StringRef text) {
  const Html fill = tag("span", {{"style", "width:" + percent(std::clamp(share, 0.0, 1.0))}}, {});
  return tag("span.gauge", {tag(selector, {fill}), text});
}

/// On a logarithmic scale, from the ideal to one transaction for each lane.
Html overheadMeter(const AccessReport& access) {
  if (!access.perRequest) return {};
  const double overhead = overheadOf(access);
  return meter(isCostly(access) ? "span.meter.costly" : "span.meter",
               std::log2(2 * overhead) / std::log2(2 * gpu::kWarpSize), figure(overhead) + "×");
}

Html statusBadge(const KernelReport& kernel) {
  return tag("span.badge." + nameOf(kernel.status).str(), {nameOf(kernel.status)});
}

Html overviewRow(const KernelReport& kernel, size_t index) {
  const std::optional<gpu::Occupancy> occupancy = occupancyOf(kernel);
  const auto worst = std::ranges::max_element(kernel.accesses, {}, [](const AccessReport& access) {
    return access.perRequest ? overheadOf(access) : 0;
  });
  return tag("tr",
             {tag("td.wide", {tag("a", {{"href", "#" + kernelAnchor(index)}}, {tag("code", {kernel.name})})}),
              tag("td", {statusBadge(kernel)}), tag("td", {kernel.launch ? kernel.launch->block.str() : ""}),
              tag("td", {occupancy ? meter("span.meter.neutral", occupancy->share, percent(occupancy->share))
                                   : Html()}),
              tag("td", {kernel.estimate ? durationOf(kernel.estimate->microseconds) : ""}),
              tag("td", {kernel.estimate ? llvm::StringRef(phraseOf(kernel.estimate->bottleneck)) : ""}),
              tag("td", {worst != kernel.accesses.end() ? overheadMeter(*worst) : Html()})});
}

Html overviewOf(llvm::ArrayRef<KernelReport> kernels) {
  Html rows;
  for (const KernelReport* kernel : slowestFirst(kernels))
    rows += overviewRow(*kernel, kernel - kernels.data());
  return tag("div.card.overview",
             {tableOf({"Kernel", "Status", "Block", "Occupancy", "Time", "Bound by", "Worst cost over ideal"},
                      rows)});
}

Html factListOf(const KernelReport& kernel, const Page& page) {
  Html items;
  for (const Fact& fact : factsOf(kernel, page.options)) {
    items += tag("dt", {fact.label});
    items += tag("dd", {fact.text});
  }
  return items.empty() ? Html() : tag("dl", {items});
}

Html accessesOf(const KernelReport& kernel, Page& page) {
  if (kernel.accesses.empty()) return {};
  Html rows;
  Html figures;
  for (const AccessReport* access : worstFirst(kernel)) {
    const Html place = page.source.linkTo(access->range.begin, describePlace(*access, kernel));
    const Html text = tag("code", {onOneLine(access->text)});
    rows += tag("tr",
                {tag("td", {place}), tag("td.wide", {text}), tag("td", {describeKind(*access)}),
                 tag("td", {describeCost(*access)}), tag("td", {access->ideal ? figure(*access->ideal) : ""}),
                 tag("td", {overheadMeter(*access)}), tag("td", {figure(access->requestsPerWarp)})});
    if (const std::optional<LaneMap> map = laneMapOf(*access))
      figures += page.diagrams.figureOf(*map, tag("span.subject", {place, " ", text}));
  }
  Html html = tableOf({"Line", "Access", "Kind", "Per request", "Ideal", "Over ideal", "Requests"}, rows);
  html += figures;
  return html;
}

} // namespace

Html kernelCards(Page& page) {
  const std::vector<const KernelReport*> ranked = slowestFirst(page.result.kernels);
  Html cards = page.result.kernels.size() > 1 ? overviewOf(page.result.kernels) : Html();
  cards += rooflineOf(page.result.kernels);
  for (const KernelReport& kernel : llvm::make_pointee_range(ranked)) {
    const size_t index = &kernel - page.result.kernels.data();
    const Html title = tag("div", {tag("h3", {tag("code", {kernel.name})}),
                                   tag("p.where", {page.source.linkTo(kernel.position)})});
    cards += tag(
        "article.card.kernel", {{"id", kernelAnchor(index)}},
        {tag("header", {title, statusBadge(kernel)}), factListOf(kernel, page), accessesOf(kernel, page)});
  }
  return cards;
}

} // namespace cudalint::report
