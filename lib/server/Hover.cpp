#include "report/AccessCost.h"
#include "report/KernelFacts.h"
#include "report/LaneMap.h"
#include "report/Wording.h"
#include "server/Features.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::lsp {
namespace {

/// A template may have hundreds of instantiations.
constexpr size_t kMostParagraphs = 4;

bool isUnder(const Position& cursor, const Range& range, const Places& places) {
  return range.contains({range.begin.file, cursor.line, cursor.column}) && places.isInDocument(range.begin);
}

/// In `a[b[i]]`, that of `b[i]` if the cursor is on it.
std::optional<Range> innermostAccessAt(const Position& cursor, const LintResult& result,
                                       const Places& places) {
  std::optional<Range> innermost;
  for (const KernelReport& kernel : result.kernels)
    for (const AccessReport& access : kernel.accesses)
      if (isUnder(cursor, access.range, places) && (!innermost || access.range.begin > innermost->begin))
        innermost = access.range;
  return innermost;
}

std::string describe(const AccessReport& access) {
  std::string text = report::onOneLine(access.text) + ": " + report::describeKind(access) + ": " +
                     report::describeCost(access);
  if (access.perRequest && access.ideal) text += " per request; ideal " + report::figure(*access.ideal);
  if (const std::optional<report::LaneMap> map = report::laneMapOf(access))
    text += "\n" + report::captionOf(*map);
  return text;
}

std::string describe(const KernelReport& kernel) {
  std::string text = kernel.name;
  for (const report::Fact& fact : report::factsOf(
           kernel, {.workingDirectory = llvm::StringRef(kernel.position.file).rsplit('/').first.str()}))
    text += "\n" + fact.label.str() + ": " + fact.text;
  return text;
}

Range nameOf(const KernelReport& kernel) {
  const size_t length = llvm::StringRef(kernel.name).split('<').first.size();
  return {kernel.position, kernel.position.line, static_cast<unsigned>(kernel.position.column + length)};
}

} // namespace

std::optional<protocol::Hover> hoverAt(const protocol::Position& position, const LintResult& result,
                                       const Document& document) {
  Places places(document);
  const Position cursor = places.positionOf(position);
  std::optional<Range> range = innermostAccessAt(cursor, result, places);
  std::vector<std::string> paragraphs;
  const auto add = [&](std::string paragraph) {
    if (paragraphs.size() < kMostParagraphs && !llvm::is_contained(paragraphs, paragraph))
      paragraphs.push_back(std::move(paragraph));
  };
  for (const KernelReport& kernel : result.kernels) {
    for (const AccessReport& access : kernel.accesses)
      if (access.range == range) add(describe(access));
    if (isUnder(cursor, nameOf(kernel), places)) {
      add(describe(kernel));
      range = nameOf(kernel);
    }
  }
  if (!range) return std::nullopt;
  protocol::Hover hover(places.rangeOf(*range));
  hover.contents = {protocol::MarkupKind::PlainText, unicodeOf(llvm::join(paragraphs, "\n\n"))};
  return hover;
}

} // namespace cudalint::lsp
