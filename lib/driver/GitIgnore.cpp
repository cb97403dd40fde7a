#include "driver/GitIgnore.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <fnmatch.h>

namespace cudalint {
namespace {

constexpr const char* kAnyDirectories = "**";

std::vector<std::string> segmentsOf(llvm::StringRef path) {
  std::vector<std::string> segments;
  for (const llvm::StringRef segment : llvm::split(path, '/'))
    if (!segment.empty()) segments.push_back(segment.str());
  return segments;
}

/// Trailing spaces do not count, but for one after a backslash.
llvm::StringRef trimmed(llvm::StringRef line) {
  line.consume_back("\r");
  const llvm::StringRef bare = line.rtrim(' ');
  return bare.ends_with("\\") ? line.take_front(bare.size() + 1) : bare;
}

bool matches(llvm::ArrayRef<std::string> pattern, llvm::ArrayRef<std::string> path) {
  // reached[i]: the pattern so far can match the first i segments of the path.
  std::vector<bool> reached(path.size() + 1);
  reached[0] = true;
  for (const std::string& segment : pattern) {
    std::vector<bool> next(reached.size());
    for (size_t i = 0; i < next.size(); ++i) {
      if (segment == kAnyDirectories)
        next[i] = reached[i] || (i > 0 && next[i - 1]);
      else
        next[i] = i > 0 && reached[i - 1] && fnmatch(segment.c_str(), path[i - 1].c_str(), 0) == 0;
    }
    reached = std::move(next);
  }
  return reached.back();
}

} // namespace

void GitIgnore::add(llvm::StringRef directory, llvm::StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    llvm::StringRef pattern = trimmed(line);
    if (pattern.starts_with("#")) continue;
    Rule rule{.directory = directory.rtrim('/').str() + "/"};
    rule.negated = pattern.consume_front("!");
    rule.directoriesOnly = pattern.consume_back("/");
    rule.segments = segmentsOf(pattern);
    if (rule.segments.empty()) continue;
    // `dir/**` is all that is inside `dir`, but not `dir` itself.
    if (rule.segments.back() == kAnyDirectories) rule.segments.emplace_back("*");
    if (!pattern.contains('/')) rule.segments.insert(rule.segments.begin(), kAnyDirectories);
    rules_.push_back(std::move(rule));
  }
}

bool GitIgnore::ignores(llvm::StringRef path, bool isDirectory) const {
  for (const Rule& rule : llvm::reverse(rules_)) {
    llvm::StringRef relative = path;
    if ((rule.directoriesOnly && !isDirectory) || !relative.consume_front(rule.directory)) continue;
    if (matches(rule.segments, segmentsOf(relative))) return !rule.negated;
  }
  return false;
}

bool GitIgnore::ignoresFileOrParent(llvm::StringRef file) const {
  for (llvm::StringRef entry = file; entry.contains('/'); entry = entry.rsplit('/').first)
    if (ignores(entry, /*isDirectory=*/entry != file)) return true;
  return false;
}

} // namespace cudalint
