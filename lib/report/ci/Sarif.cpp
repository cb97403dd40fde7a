#include "report/Addressing.h"
#include "report/Fingerprint.h"
#include "report/JsonText.h"
#include "report/Wording.h"
#include "report/ci/Formats.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint::report {
namespace {

using llvm::json::Array;
using llvm::json::Object;

constexpr const char* kRoot = "SRCROOT";

/// In a SARIF message `{0}` is a placeholder and `[a](b)` a link, and source text may look like either.
Object messageOf(llvm::StringRef text) {
  std::string plain;
  for (const char character : text) {
    if (character == '(' && plain.ends_with(']')) plain += ' ';
    plain.append(character == '{' || character == '}' ? 2 : 1, character);
  }
  return Object{{"text", stringOf(plain)}};
}

llvm::StringRef levelOf(Severity severity) {
  return severity == Severity::Advice ? "note" : nameOf(severity);
}

Object ruleOf(const CheckDescription& check, llvm::StringRef manual) {
  const llvm::StringRef explanation = check.explanation.trim();
  const Severity usual = check.group == "advice"        ? Severity::Advice
                         : check.group == "correctness" ? Severity::Error
                                                        : Severity::Warning;
  Object rule{{"id", check.name},
              {"shortDescription", messageOf(check.summary)},
              {"fullDescription", messageOf(onOneLine(explanation.split("\n\n").first))},
              {"help", Object{{"text", explanation}, {"markdown", explanation}}},
              {"defaultConfiguration", Object{{"level", levelOf(usual)}}},
              {"properties", Object{{"tags", Array{check.group}}}}};
  if (!manual.empty()) rule["helpUri"] = llvm::formatv("{0}/checks/{1}.md", manual, check.name).str();
  return rule;
}

class SarifWriter {
public:
  explicit SarifWriter(const OutputOptions& options) : options_(options), sources_(options.readSource) {}

  Object runOf(const LintResult& result) {
    Array rules;
    for (const CheckDescription& check : options_.checks)
      rules.push_back(ruleOf(check, options_.manual));
    Array results;
    for (const auto& [finding, fingerprint] :
         llvm::zip(result.findings, fingerprintsOf(result.findings, options_)))
      results.push_back(resultOf(finding, fingerprint));
    Array notifications;
    for (const std::string& failure : result.failures)
      notifications.push_back(Object{{"level", "error"}, {"message", messageOf(failure)}});

    const std::string root = uriOf(llvm::StringRef(options_.workingDirectory).rtrim('/').str() + "/");
    return Object{{"tool", Object{{"driver", Object{{"name", "cudalint"},
                                                    {"version", options_.version},
                                                    {"rules", std::move(rules)}}}}},
                  {"invocations", Array{Object{{"executionSuccessful", result.failures.empty()},
                                               {"toolExecutionNotifications", std::move(notifications)}}}},
                  {"originalUriBaseIds", Object{{kRoot, Object{{"uri", root}}}}},
                  {"columnKind", "utf16CodeUnits"},
                  {"results", std::move(results)}};
  }

private:
  Object artifactOf(const std::string& file) const {
    const std::string path = displayPath(file, options_);
    Object artifact{{"uri", uriOf(path)}};
    if (!path.starts_with('/')) artifact["uriBaseId"] = kRoot;
    return artifact;
  }

  size_t columnOf(const Position& place) {
    const unsigned column = std::max(place.column, 1U);
    const std::optional<llvm::StringRef> line = sources_.lineAt(place);
    return line ? utf16OffsetOf(*line, column - 1) + 1 : column;
  }

  Object regionOf(const Range& range) {
    const Position end =
        range.endLine == 0 ? range.begin : Position{range.begin.file, range.endLine, range.endColumn};
    return Object{{"startLine", std::max(range.begin.line, 1U)},
                  {"startColumn", columnOf(range.begin)},
                  {"endLine", std::max(end.line, 1U)},
                  {"endColumn", columnOf(end)}};
  }

  Object locationOf(const Range& range) {
    return Object{{"physicalLocation",
                   Object{{"artifactLocation", artifactOf(range.begin.file)}, {"region", regionOf(range)}}}};
  }

  Object fixOf(const Fix& fix) {
    llvm::MapVector<llvm::StringRef, Array> replacements;
    for (const Edit& edit : fix.edits)
      replacements[edit.range.begin.file].push_back(
          Object{{"deletedRegion", regionOf(edit.range)},
                 {"insertedContent", Object{{"text", stringOf(edit.saved.text)}}}});
    Array changes;
    for (auto& [file, each] : replacements)
      changes.push_back(
          Object{{"artifactLocation", artifactOf(file.str())}, {"replacements", std::move(each)}});
    return Object{{"description", messageOf(fix.title)},
                  {"artifactChanges", std::move(changes)},
                  {"properties", Object{{"safe", fix.isSafe}}}};
  }

  Object resultOf(const Finding& finding, const std::string& fingerprint) {
    Object location = locationOf(finding.range);
    if (!finding.kernel.empty())
      location["logicalLocations"] = Array{Object{{"name", stringOf(finding.kernel)}, {"kind", "function"}}};
    Array related;
    for (const Note& note : finding.notes) {
      Object place = locationOf(Range::at(note.position));
      place["id"] = related.size() + 1;
      place["message"] = messageOf(note.message);
      related.push_back(std::move(place));
    }
    Object result{{"ruleId", finding.check},
                  {"level", levelOf(finding.severity)},
                  {"message", messageOf(fullMessageOf(finding))},
                  {"locations", Array{std::move(location)}},
                  {"relatedLocations", std::move(related)},
                  {"partialFingerprints", Object{{"cudalint/v1", fingerprint}}}};
    const auto rule = std::ranges::find(options_.checks, finding.check, &CheckDescription::name);
    if (rule != options_.checks.end()) result["ruleIndex"] = rule - options_.checks.begin();
    if (finding.fix) result["fixes"] = Array{fixOf(*finding.fix)};
    return result;
  }

  const OutputOptions& options_;
  SourceLines sources_;
};

} // namespace

void printSarif(const LintResult& result, const OutputOptions& options, llvm::raw_ostream& out) {
  const llvm::json::Value log =
      Object{{"$schema",
              "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{SarifWriter(options).runOf(result)}}};
  out << llvm::formatv("{0:2}\n", log);
}

} // namespace cudalint::report
