#include "report/HtmlPage.h"

#include "report/Wording.h"
#include "report/html/Cards.h"

namespace cudalint::report {
namespace {

constexpr llvm::StringLiteral kStyleSheet =
#include "Page.css.inc"
    ;

// The policy makes the browser hold the page to its promise: nothing is loaded and nothing runs.
constexpr llvm::StringLiteral kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>cudalint report</title>
)";

Html tile(llvm::StringRef selector, llvm::StringRef value, llvm::StringRef label) {
  return tag(selector, {tag("b", {value}), " ", label});
}

Html severityTile(const LintResult& result, Severity severity) {
  const size_t count = std::ranges::count(result.findings, severity, &Finding::severity);
  const std::string name = nameOf(severity).str();
  return tile(count == 0 ? "li" : "li." + name, grouped(count),
              count == 1 || severity == Severity::Advice ? name : plural(name));
}

Html summaryOf(const LintResult& result) {
  const size_t analyzed = std::ranges::count(result.kernels, KernelStatus::Analyzed, &KernelReport::status);
  return tag("ul.summary", {severityTile(result, Severity::Error), severityTile(result, Severity::Warning),
                            severityTile(result, Severity::Advice),
                            tile("li", grouped(analyzed) + " of " + grouped(result.kernels.size()),
                                 "kernels fully analyzed")});
}

Html noticesOf(const LintResult& result) {
  Html html;
  for (const std::string& failure : result.failures)
    html += tag("p.notice.error", {failure});
  for (const std::string& remark : result.remarks)
    html += tag("p.notice", {remark});
  return html;
}

Html sectionOf(llvm::StringRef title, const Html& content, llvm::StringRef ifEmpty) {
  return tag("section", {{"id", title.lower()}},
             {tag("h2", {title}), content.empty() ? tag("p.notice", {ifEmpty}) : content});
}

Html bodyOf(const LintResult& result, const OutputOptions& options) {
  Page page{result, options, SourceListing(result, options), {}};
  Html links;
  for (const llvm::StringRef title : {"Findings", "Kernels", "Source"})
    links += tag("a", {{"href", "#" + title.lower()}}, {title});
  return tag("body", {tag("header.masthead",
                          {tag("h1", {"cudalint ", tag("span", {"report"})}), tag("nav", {links})}),
                      tag("main", {summaryOf(result), noticesOf(result),
                                   sectionOf("Findings", findingCards(page), "Nothing to report."),
                                   sectionOf("Kernels", kernelCards(page), "No kernel was found."),
                                   sectionOf("Source", page.source.files(), "No source to show.")})});
}

} // namespace
} // namespace cudalint::report

void cudalint::printHtmlPage(const LintResult& result, const OutputOptions& options, llvm::raw_ostream& out) {
  out << report::kHead << "<style>\n" << report::kStyleSheet << "</style>\n</head>\n";
  out << report::bodyOf(result, options).markup() << "\n</html>\n";
}
