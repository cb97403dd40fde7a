#include "report/UnifiedDiff.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <vector>

namespace cudalint {
namespace {

constexpr size_t kContextLines = 3;

using Lines = llvm::ArrayRef<llvm::StringRef>;

/// Lines `[before, beforeEnd)` become lines `[after, afterEnd)`.
struct Change {
  size_t before = 0;
  size_t beforeEnd = 0;
  size_t after = 0;
  size_t afterEnd = 0;
};

/// With their line ends.
std::vector<llvm::StringRef> linesOf(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size()) + 1));
  return lines;
}

/// The fewest lines to skip on each side until they agree again. Fixes are small, so that is never far.
std::pair<size_t, size_t> distanceToAgreement(Lines before, Lines after) {
  for (size_t sum = 1; sum < before.size() + after.size(); ++sum)
    for (size_t left = sum - std::min(sum, after.size()); left <= std::min(sum, before.size()); ++left)
      if (left < before.size() && sum - left < after.size() && before[left] == after[sum - left])
        return {left, sum - left};
  return {before.size(), after.size()};
}

std::vector<Change> changesBetween(Lines before, Lines after) {
  std::vector<Change> changes;
  for (size_t left = 0, right = 0; left < before.size() || right < after.size();) {
    if (left < before.size() && right < after.size() && before[left] == after[right]) {
      ++left;
      ++right;
      continue;
    }
    const auto [removed, added] = distanceToAgreement(before.drop_front(left), after.drop_front(right));
    changes.push_back({left, left + removed, right, right + added});
    left += removed;
    right += added;
  }
  return changes;
}

void printLines(char sign, Lines lines, size_t begin, size_t end, llvm::raw_ostream& out) {
  for (const llvm::StringRef line : lines.slice(begin, end - begin))
    out << sign << line << (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

void printHunk(llvm::ArrayRef<Change> changes, Lines before, Lines after, llvm::raw_ostream& out) {
  const Change& first = changes.front();
  const Change& last = changes.back();
  const size_t lead = std::min(kContextLines, first.before);
  const size_t tail = std::min(kContextLines, before.size() - last.beforeEnd);
  out << llvm::formatv("@@ -{0},{1} +{2},{3} @@\n", first.before - lead + 1,
                       last.beforeEnd - first.before + lead + tail, first.after - lead + 1,
                       last.afterEnd - first.after + lead + tail);
  size_t printed = first.before - lead;
  for (const Change& change : changes) {
    printLines(' ', before, printed, change.before, out);
    printLines('-', before, change.before, change.beforeEnd, out);
    printLines('+', after, change.after, change.afterEnd, out);
    printed = change.beforeEnd;
  }
  printLines(' ', before, printed, printed + tail, out);
}

} // namespace

void printUnifiedDiff(llvm::StringRef path, llvm::StringRef before, llvm::StringRef after,
                      llvm::raw_ostream& out) {
  const std::vector<llvm::StringRef> oldLines = linesOf(before);
  const std::vector<llvm::StringRef> newLines = linesOf(after);
  const std::vector<Change> changes = changesBetween(oldLines, newLines);
  // Without the tab, patch would end the name at its first space.
  const llvm::StringRef end = path.contains(' ') ? "\t\n" : "\n";
  out << "--- " << path << end << "+++ " << path << end;
  for (llvm::ArrayRef<Change> rest = changes; !rest.empty();) {
    size_t count = 1;
    while (count < rest.size() && rest[count].before - rest[count - 1].beforeEnd <= 2 * kContextLines)
      ++count;
    printHunk(rest.take_front(count), oldLines, newLines, out);
    rest = rest.drop_front(count);
  }
}

} // namespace cudalint
