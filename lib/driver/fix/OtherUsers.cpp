#include "driver/fix/OtherUsers.h"

#include "driver/Discovery.h"
#include "driver/fix/Verdict.h"
#include "frontend/setup/IncluderSearch.h"
#include "frontend/setup/RawTokens.h"
#include "frontend/setup/SourceText.h"
#include "model/source/SyntaxFile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <set>

namespace cudalint {
namespace {

namespace path = llvm::sys::path;
using llvm::StringRef;

bool isSource(StringRef file) {
  return isHeader(file) || llvm::is_contained({".cu", ".cpp", ".cc", ".cxx"}, path::extension(file));
}

std::vector<StringRef> tokensOf(const std::string& text) {
  std::vector<StringRef> tokens;
  forEachRawToken(text, [&](const RawToken& token) {
    if (!token.isComment) tokens.push_back(token.text);
    return true;
  });
  return tokens;
}

/// Whether the file counts on the name being defined elsewhere, as a prototype or a bare header does.
bool borrows(StringRef file, const std::string& text, StringRef name) {
  const std::vector<StringRef> tokens = tokensOf(text);
  bool isBorrowed = false;
  for (size_t index = 1; index + 1 < tokens.size(); ++index) {
    if (tokens[index] != name || !llvm::is_contained({"(", "<", "<<"}, tokens[index + 1])) continue;
    const size_t after = closingBracket(tokens, index + 1) + 1;
    if (tokens[index + 1] == "(" && after < tokens.size() && tokens[after] == "{") return false;
    isBorrowed |= isHeader(file) || tokens[index - 1] == "void";
  }
  return isBorrowed;
}

std::string keyOf(const Fix& fix) {
  std::string key;
  for (const Edit& edit : fix.edits)
    key += canonicalPath(edit.range.begin.file) + '\n' + std::to_string(edit.range.begin.line) + ':' +
           std::to_string(edit.range.begin.column) + edit.text + '\n';
  return key;
}

} // namespace

Workspace& OtherUsers::workspace() {
  // The options have served to plan the run, so only a database that has changed since can fail.
  if (!workspace_) workspace_ = llvm::expectedToOptional(Workspace::open(options_)).value_or(nullptr);
  if (!workspace_) workspace_ = llvm::cantFail(Workspace::open({}));
  return *workspace_;
}

const std::string& OtherUsers::textOf(StringRef file) {
  const auto [known, isNew] = texts_.try_emplace(file);
  if (isNew) known->second = llvm::expectedToOptional(readSource(file)).value_or("");
  return known->second;
}

bool OtherUsers::spells(StringRef file, StringRef name) {
  if (const auto known = words_.find(file); known != words_.end()) return known->second.contains(name);
  const std::string& text = textOf(file);
  return StringRef(text).contains(name) &&
         words_.try_emplace(file, llvm::from_range, tokensOf(text)).first->second.contains(name);
}

/// Only a header is likely to be included from another directory.
const std::vector<std::string>& OtherUsers::filesAround(StringRef file) {
  const bool isWide = isHeader(file);
  const StringRef directory = path::parent_path(file);
  const auto [known, isNew] = surroundings_.try_emplace({directory.str(), isWide});
  std::vector<std::string>& files = known->second;
  if (!isNew) return files;
  llvm::StringSet<> visited;
  for (const StringRef level : isWide ? workspace().files().upToRoot(directory) : std::vector{directory}) {
    std::vector<std::string> queue{level.str()};
    for (size_t next = 0; next < queue.size(); ++next) {
      const std::string current = queue[next];
      if (!visited.insert(current).second) continue;
      for (const DirectoryEntry& entry : workspace().files().entriesOf(current)) {
        if (files.size() >= mostFiles_ || visited.size() >= mostFiles_) {
          isComplete_ = false;
          return files;
        }
        if (entry.isDirectory && isWide && !entry.name.starts_with("."))
          queue.push_back(resolvePath(current, entry.name));
        if (!entry.isDirectory && isSource(entry.name))
          files.push_back(canonicalPath(resolvePath(current, entry.name)));
      }
    }
  }
  return files;
}

std::string OtherUsers::findUser(StringRef name, const llvm::StringSet<>& own,
                                 const llvm::StringSet<>& cleared,
                                 llvm::ArrayRef<llvm::StringSet<>> filesOfUnits) {
  std::set<std::string> users;
  const auto isCandidate = [&](StringRef file) { return !cleared.contains(file) && spells(file, name); };
  for (const StringRef source : own.keys()) {
    if (!spells(source, name)) continue;
    for (const llvm::StringSet<>& files : filesOfUnits)
      if (files.contains(source))
        for (const StringRef file : files.keys())
          if (isCandidate(file)) users.insert(file.str());
    for (const std::string& file : llvm::make_filter_range(filesAround(source), isCandidate)) {
      const bool isNeighbour = path::parent_path(file) == path::parent_path(source);
      if (workspace().compilationOf(file).includes.routeTo(source) ||
          (isNeighbour && borrows(file, textOf(file), name)))
        users.insert(file);
    }
  }
  return users.empty() ? "" : *users.begin();
}

void OtherUsers::withdrawDisputedFixes(std::vector<LintResult>& units) {
  std::map<std::string, std::vector<std::pair<size_t, Finding*>>> offers;
  for (const auto [index, unit] : llvm::enumerate(units))
    for (Finding& finding : unit.findings)
      if (finding.fix && !finding.fix->sharedNames.empty())
        offers[keyOf(*finding.fix)].emplace_back(index, &finding);
  if (offers.empty()) return;
  std::vector<llvm::StringSet<>> filesOfUnits;
  filesOfUnits.reserve(units.size());
  for (const LintResult& unit : units)
    filesOfUnits.emplace_back(llvm::from_range, llvm::map_range(unit.sourceFiles, canonicalPath));

  for (const auto& alike : llvm::make_second_range(offers)) {
    llvm::StringSet<> cleared;
    bool isSafe = true;
    for (const auto& [unit, finding] : alike) {
      cleared.insert_range(filesOfUnits[unit].keys());
      isSafe &= finding->fix->isSafe;
    }
    std::string reason;
    for (const auto& [unit, finding] : alike)
      for (const std::string& name : finding->fix->sharedNames)
        if (const std::string user =
                reason.empty() ? findUser(name, filesOfUnits[unit], cleared, filesOfUnits) : "";
            !user.empty())
          reason = "'" + shortPath(user) + "' uses '" + name +
                   "' too, and was not linted in this run or does not allow the change";
    for (Finding* finding : llvm::make_second_range(alike)) {
      finding->fix->isSafe = isSafe;
      if (!reason.empty()) withdrawFix(*finding, reason);
    }
  }
}

} // namespace cudalint
