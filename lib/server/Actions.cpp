#include "report/Addressing.h"
#include "report/JsonText.h"
#include "server/Features.h"
#include "server/Transport.h"

namespace cudalint::lsp {
namespace {

namespace json = llvm::json;

using EditsByUri = std::map<std::string, json::Array>;

json::Object workspaceEditOf(EditsByUri edits, const Document& document, const EditRules& rules) {
  json::Object changes;
  json::Array versioned;
  for (auto& [uri, each] : edits) {
    json::Object target{{"uri", uri},
                        {"version", uri == document.uri ? json::Value(document.version) : nullptr}};
    if (rules.isVersioned)
      versioned.push_back(json::Object{{"textDocument", std::move(target)}, {"edits", std::move(each)}});
    else
      changes[uri] = std::move(each);
  }
  if (rules.isVersioned) return json::Object{{"documentChanges", std::move(versioned)}};
  return json::Object{{"changes", std::move(changes)}};
}

/// At the end of the line, where it moves no code and parts no earlier NOLINTNEXTLINE from its line.
Edit suppressionOf(const Finding& finding, Places& places) {
  const llvm::StringRef line = places.lineAt(finding.range.begin).rtrim();
  const bool continuesMacro = line.ends_with("\\");
  const std::string comment = "NOLINT(cudalint-" + finding.check + ")";
  const auto column = static_cast<unsigned>(line.size() + (continuesMacro ? 0 : 1));
  const unsigned number = finding.range.begin.line;
  return {.range = {{finding.range.begin.file, number, column}, number, column},
          .saved = {.text = continuesMacro ? "/* " + comment + " */ " : " // " + comment}};
}

json::Object pointAt(llvm::StringRef text, size_t offset) {
  const llvm::StringRef before = text.take_front(offset);
  const llvm::StringRef line = before.substr(before.find_last_of("\r\n") + 1);
  return json::Object{{"line", before.count('\n') + before.count('\r') - before.count("\r\n")},
                      {"character", report::utf16OffsetOf(line, line.size())}};
}

} // namespace

json::Array quickFixesIn(const json::Value& range, const LintResult& result, const Document& document,
                         const EditRules& rules) {
  Places places(document);
  const unsigned firstLine = places.positionOf(member(range, {"start"})).line;
  const unsigned lastLine = places.positionOf(member(range, {"end"})).line;
  json::Array actions;
  const auto add = [&](const std::string& title, llvm::ArrayRef<Edit> edits, const Finding& finding,
                       bool isPreferred) {
    EditsByUri byUri;
    for (const Edit& edit : edits) {
      if (!places.isInDocument(edit.range.begin) && rules.isOpen(edit.range.begin.file)) return;
      byUri[places.uriOf(edit.range.begin.file)].push_back(json::Object{
          {"range", places.rangeOf(edit.range)}, {"newText", report::stringOf(edit.saved.text)}});
    }
    actions.push_back(json::Object{{"title", report::stringOf("cudalint: " + title)},
                                   {"kind", "quickfix"},
                                   {"isPreferred", isPreferred},
                                   {"diagnostics", json::Array{diagnosticOf(finding, places)}},
                                   {"edit", workspaceEditOf(std::move(byUri), document, rules)}});
  };
  for (const Finding& finding : result.findings) {
    if (finding.range.begin.line > lastLine || finding.range.endLine < firstLine ||
        !places.isInDocument(finding.range.begin))
      continue;
    if (const std::optional<Fix>& fix = finding.fix)
      add(fix->title + (fix->isSafe ? "" : " (may change results)"), fix->edits, finding, fix->isSafe);
    add("suppress " + finding.check + " on this line", suppressionOf(finding, places), finding, false);
  }
  return actions;
}

json::Object fixAllAction() {
  return json::Object{{"title", "cudalint: apply all safe fixes"}, {"kind", kFixAllKind}};
}

json::Object editTowards(llvm::StringRef text, const Document& document, const EditRules& rules) {
  // Whole lines from the first that differs to the last, so that the cursor and marks elsewhere stay put.
  const llvm::StringRef old = document.text;
  const size_t begin = old.rfind('\n', std::ranges::mismatch(old, text).in1 - old.begin()) + 1;
  const llvm::StringRef oldRest = old.substr(begin);
  const llvm::StringRef newRest = text.substr(begin);
  const size_t sharedBytes =
      std::mismatch(oldRest.rbegin(), oldRest.rend(), newRest.rbegin(), newRest.rend()).first -
      oldRest.rbegin();
  const size_t keptBytes = oldRest.take_back(sharedBytes).split('\n').second.size();
  EditsByUri edits;
  edits[document.uri].push_back(json::Object{
      {"range", json::Object{{"start", pointAt(old, begin)}, {"end", pointAt(old, old.size() - keptBytes)}}},
      {"newText", report::stringOf(newRest.drop_back(keptBytes))}});
  return workspaceEditOf(std::move(edits), document, rules);
}

} // namespace cudalint::lsp
