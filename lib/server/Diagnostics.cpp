#include "frontend/setup/Paths.h"
#include "report/JsonText.h"
#include "report/Wording.h"
#include "server/Features.h"

namespace cudalint::lsp {
namespace {

namespace json = llvm::json;

enum Level : uint8_t { Error = 1, Warning, Information };

constexpr int kUnnecessaryTag = 1;

Level levelOf(Severity severity) {
  return severity == Severity::Error ? Error : severity == Severity::Warning ? Warning : Information;
}

} // namespace

json::Object diagnosticOf(const Finding& finding, Places& places) {
  // Its cause is mostly a compile error, which is for clangd to show. Hovering over the kernel tells it.
  const bool isSkip = finding.check == "not-analyzed";
  const std::string message =
      isSkip ? "'" + finding.kernel + "' was not analyzed; " + finding.help : report::fullMessageOf(finding);
  json::Array related;
  for (const Note& note : finding.notes)
    related.push_back(json::Object{{"location", places.locationOf(note.position)},
                                   {"message", report::stringOf(note.message)}});
  json::Object diagnostic{{"range", places.rangeOf(finding.range)},
                          {"severity", static_cast<int>(isSkip ? Information : levelOf(finding.severity))},
                          {"code", finding.check},
                          {"source", "cudalint"},
                          {"message", report::stringOf(message)},
                          {"relatedInformation", std::move(related)}};
  if (finding.check == "unused-suppression") diagnostic["tags"] = json::Array{kUnnecessaryTag};
  return diagnostic;
}

std::map<std::string, json::Array> diagnosticsOf(const LintResult& result, const Document& document) {
  Places places(document);
  std::map<std::string, json::Array> byFile;
  json::Array& own = byFile[canonicalPath(document.path)];
  for (const std::string& failure : result.failures)
    own.push_back(json::Object{{"range", places.rangeOf(Range::at({document.path, 1, 1}))},
                               {"severity", static_cast<int>(Warning)},
                               {"source", "cudalint"},
                               {"message", report::stringOf(failure)}});
  for (const Finding& finding : result.findings)
    byFile[canonicalPath(finding.range.begin.file)].push_back(diagnosticOf(finding, places));
  return byFile;
}

} // namespace cudalint::lsp
