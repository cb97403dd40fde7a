#include "report/html/SourceListing.h"

#include "report/AccessCost.h"
#include "report/Wording.h"
#include "report/html/Highlight.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint::report {
namespace {

constexpr unsigned kLineWidth = 240;
constexpr unsigned kExcerptContext = 1;
constexpr unsigned kListingContext = 15;

std::string lineSelector(const Finding* finding) {
  return finding ? "div.line." + nameOf(finding->severity).str() : "div.line";
}

/// The cost of the line's worst access. Empty if none has a figure.
Html costChipOf(llvm::ArrayRef<const AccessReport*> accesses) {
  if (accesses.empty()) return {};
  const AccessReport& worst = **std::ranges::max_element(accesses, {}, [](const AccessReport* access) {
    return std::pair(access->perRequest.has_value(), overheadOf(*access));
  });
  if (!worst.perRequest) return {};
  return tag(isCostly(worst) ? "span.chip.costly" : "span.chip", {{"title", onOneLine(worst.text)}},
             {describeCost(worst)});
}

Html omission(unsigned lines) {
  return lines == 0 ? Html() : tag("div.omitted", {counted(lines, "line") + " not shown"});
}

} // namespace

std::string findingAnchor(size_t index) { return "finding-" + std::to_string(index + 1); }

SourceListing::SourceListing(const LintResult& result, const OutputOptions& options)
    : result_(result), options_(options), sources_(options.readSource) {
  for (const Finding& finding : result.findings) {
    if (Annotations* line = annotate(finding.range.begin)) line->findings.push_back(&finding);
    for (const Note& note : finding.notes)
      annotate(note.position);
  }
  for (const KernelReport& kernel : result.kernels) {
    annotate(kernel.position);
    if (kernel.launch) annotate(kernel.launch->position);
    for (const AccessReport& access : kernel.accesses)
      if (Annotations* line = annotate(access.range.begin)) line->accesses.push_back(&access);
  }
}

SourceListing::Annotations* SourceListing::annotate(const Position& position) {
  if (!sources_.lineAt(position)) return nullptr;
  const auto [entry, isNew] = files_.try_emplace(position.file);
  File& file = entry->second;
  if (isNew) {
    file.number = files_.size();
    file.lines = sources_.linesOf(position.file);
    file.inComment.push_back(false);
    for (const std::string& line : file.lines)
      file.inComment.push_back(endsInComment(line, file.inComment.back()));
  }
  return &file.annotations[position.line];
}

const SourceListing::File* SourceListing::fileWith(const Position& position) const {
  const auto entry = files_.find(position.file);
  return entry != files_.end() && entry->second.annotations.contains(position.line) ? &entry->second
                                                                                    : nullptr;
}

std::string SourceListing::anchorOf(const File& file, unsigned line) {
  return "source-" + std::to_string(file.number) + "-" + std::to_string(line);
}

Html SourceListing::linkTo(const Position& position, llvm::StringRef text) const {
  const File* file = fileWith(position);
  if (!file) return tag("span.place", {text});
  return tag("a.place", {{"href", "#" + anchorOf(*file, position.line)}}, {text});
}

Html SourceListing::linkTo(const Position& position) const {
  return linkTo(position, displayPosition(position, options_));
}

Html SourceListing::numberedCode(const File& file, unsigned line, const Finding* finding) {
  const llvm::StringRef text = file.lines[line - 1];
  const Excerpt excerpt =
      excerptOf(text, finding ? firstLineSpan(finding->range, text) : LineSpan{}, kLineWidth);
  Html html = tag("span.gutter", {std::to_string(line)});
  html += tag("code", {highlighted(excerpt, file.inComment[line - 1])});
  return html;
}

Html SourceListing::excerptAround(const Finding& finding) const {
  const File* file = fileWith(finding.range.begin);
  if (!file) return {};
  const unsigned centre = finding.range.begin.line;
  const unsigned last = std::min<size_t>(centre + kExcerptContext, file->lines.size());
  Html lines;
  for (unsigned line = centre - std::min(centre - 1, kExcerptContext); line <= last; ++line) {
    const Finding* marked = line == centre ? &finding : nullptr;
    lines += tag(lineSelector(marked), {numberedCode(*file, line, marked)});
  }
  return tag("div.code", {lines});
}

Html SourceListing::annotatedLine(const File& file, unsigned line) const {
  const auto entry = file.annotations.find(line);
  if (entry == file.annotations.end()) return tag("div.line", {numberedCode(file, line, nullptr)});

  const auto& [findings, accesses] = entry->second;
  const Finding* strongest = findings.empty() ? nullptr : std::ranges::max(findings, {}, &Finding::severity);
  Html html = tag(lineSelector(strongest), {{"id", anchorOf(file, line)}},
                  {numberedCode(file, line, strongest), costChipOf(accesses)});
  for (const Finding* finding : findings)
    html += tag("a.callout." + nameOf(finding->severity).str(),
                {{"href", "#" + findingAnchor(finding - result_.findings.data())}},
                {tag("b", {finding->check}), " ", finding->message});
  return html;
}

Html SourceListing::listingOf(const File& file) const {
  Html html;
  unsigned next = 1;
  for (const unsigned centre : llvm::make_first_range(file.annotations)) {
    const unsigned first = std::max(next, centre - std::min(centre, kListingContext));
    const unsigned last = std::min<size_t>(centre + kListingContext, file.lines.size());
    html += omission(first - next);
    for (next = first; next <= last; ++next)
      html += annotatedLine(file, next);
  }
  html += omission(file.lines.size() + 1 - next);
  return html;
}

Html SourceListing::files() const {
  Html html;
  for (const auto& [path, file] : files_)
    html += tag("details.card.file", {{"open", ""}},
                {tag("summary", {displayPath(path, options_)}), tag("div.code", {listingOf(file)})});
  return html;
}

} // namespace cudalint::report
