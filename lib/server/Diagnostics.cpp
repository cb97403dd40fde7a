#include "frontend/setup/Paths.h"
#include "report/Wording.h"
#include "server/Features.h"

namespace cudalint::lsp {
namespace {

namespace json = llvm::json;
using Level = protocol::DiagnosticSeverity;

Level levelOf(Severity severity) {
  if (severity == Severity::Error) return Level::Error;
  return severity == Severity::Warning ? Level::Warning : Level::Information;
}

/// LLVM's location cannot lie in a buffer that was never saved.
json::Value relatedInformationOf(const Note& note, Places& places) {
  return json::Object{{"location", json::Object{{"uri", places.uriOf(note.position.file)},
                                                {"range", places.rangeOf(Range::at(note.position))}}},
                      {"message", unicodeOf(note.message)}};
}

} // namespace

json::Value diagnosticOf(const Finding& finding, Places& places) {
  // Its cause is mostly a compile error, which is for clangd to show. Hovering over the kernel tells it.
  const bool isSkip = finding.check == "not-analyzed";
  const std::string message =
      isSkip ? "'" + finding.kernel + "' was not analyzed; " + finding.help : report::fullMessageOf(finding);
  json::Array related;
  for (const Note& note : finding.notes)
    related.push_back(relatedInformationOf(note, places));
  protocol::Diagnostic diagnostic{.range = places.rangeOf(finding.range),
                                  .severity = isSkip ? Level::Information : levelOf(finding.severity),
                                  .source = "cudalint",
                                  .message = unicodeOf(message)};
  if (finding.check == "unused-suppression") diagnostic.tags = {protocol::DiagnosticTag::Unnecessary};
  return withFields(diagnostic,
                    json::Object{{"code", finding.check}, {"relatedInformation", std::move(related)}});
}

std::map<std::string, json::Array> diagnosticsOf(const LintResult& result, const Document& document) {
  Places places(document);
  std::map<std::string, json::Array> byFile;
  json::Array& own = byFile[canonicalPath(document.path)];
  for (const std::string& failure : result.failures)
    own.push_back(protocol::Diagnostic{.range = places.rangeOf(Range::at({document.path, 1, 1})),
                                       .severity = Level::Warning,
                                       .source = "cudalint",
                                       .message = unicodeOf(failure)});
  for (const Finding& finding : result.findings)
    byFile[canonicalPath(finding.range.begin.file)].push_back(diagnosticOf(finding, places));
  return byFile;
}

} // namespace cudalint::lsp
