#include "report/Addressing.h"
#include "server/Features.h"

namespace cudalint::lsp {
namespace {

namespace json = llvm::json;

constexpr llvm::StringLiteral kFixAllTitle = "cudalint: apply all safe fixes";

json::Value workspaceEditOf(const protocol::WorkspaceEdit& edit, const Document& document,
                            const EditRules& rules) {
  if (!rules.isVersioned) return edit;
  json::Array versioned;
  for (const auto& [uri, edits] : edit.changes) {
    json::Object target{{"uri", uri},
                        {"version", uri == document.uri ? json::Value(document.version) : nullptr}};
    versioned.push_back(json::Object{{"textDocument", std::move(target)}, {"edits", edits}});
  }
  return json::Object{{"documentChanges", std::move(versioned)}};
}

protocol::CodeAction fixAllAction() { return {.title = kFixAllTitle.str(), .kind = kFixAllKind.str()}; }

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

protocol::Position pointAt(llvm::StringRef text, size_t offset) {
  const llvm::StringRef before = text.take_front(offset);
  const llvm::StringRef line = before.substr(before.find_last_of("\r\n") + 1);
  return {static_cast<int>(before.count('\n') + before.count('\r') - before.count("\r\n")),
          static_cast<int>(report::utf16OffsetOf(line, line.size()))};
}

} // namespace

json::Array quickFixesIn(const protocol::Range& range, const LintResult& result, const Document& document,
                         const EditRules& rules) {
  Places places(document);
  const unsigned firstLine = places.positionOf(range.start).line;
  const unsigned lastLine = places.positionOf(range.end).line;
  json::Array actions;
  const auto add = [&](const std::string& title, llvm::ArrayRef<Edit> edits, const Finding& finding,
                       bool isPreferred) {
    protocol::WorkspaceEdit whole;
    for (const Edit& edit : edits) {
      if (!places.isInDocument(edit.range.begin) && rules.isOpen(edit.range.begin.file)) return;
      whole.changes[places.uriOf(edit.range.begin.file)].push_back(
          {places.rangeOf(edit.range), unicodeOf(edit.saved.text)});
    }
    const protocol::CodeAction action{.title = unicodeOf("cudalint: " + title),
                                      .kind = protocol::CodeAction::kQuickFix.str(),
                                      .isPreferred = isPreferred};
    actions.push_back(
        withFields(action, json::Object{{"diagnostics", json::Array{diagnosticOf(finding, places)}},
                                        {"edit", workspaceEditOf(whole, document, rules)}}));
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

json::Value fixAllByCommand(const Document& document) {
  json::Object command{
      {"title", kFixAllTitle}, {"command", kFixAllCommand}, {"arguments", json::Array{document.uri}}};
  return withFields(fixAllAction(), json::Object{{"command", std::move(command)}});
}

json::Value fixAllByEdit(json::Value edit) {
  return withFields(fixAllAction(), json::Object{{"edit", std::move(edit)}});
}

json::Array asCommands(json::Array actions) {
  for (json::Value& action : actions) {
    json::Object fields = std::move(*action.getAsObject());
    if (json::Value* command = fields.get("command"))
      action = std::move(*command);
    else
      action = json::Object{{"title", std::move(fields["title"])},
                            {"command", kEditCommand},
                            {"arguments", json::Array{std::move(fields["edit"])}}};
  }
  return actions;
}

json::Value editTowards(llvm::StringRef text, const Document& document, const EditRules& rules) {
  // Whole lines from the first that differs to the last, so that the cursor and marks elsewhere stay put.
  const llvm::StringRef old = document.text;
  const size_t begin = old.rfind('\n', std::ranges::mismatch(old, text).in1 - old.begin()) + 1;
  const llvm::StringRef oldRest = old.substr(begin);
  const llvm::StringRef newRest = text.substr(begin);
  const size_t sharedBytes =
      std::mismatch(oldRest.rbegin(), oldRest.rend(), newRest.rbegin(), newRest.rend()).first -
      oldRest.rbegin();
  const size_t keptBytes = oldRest.take_back(sharedBytes).split('\n').second.size();
  protocol::WorkspaceEdit edit;
  edit.changes[document.uri].push_back(
      {{pointAt(old, begin), pointAt(old, old.size() - keptBytes)}, unicodeOf(newRest.drop_back(keptBytes))});
  return workspaceEditOf(edit, document, rules);
}

} // namespace cudalint::lsp
