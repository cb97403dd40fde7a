#include "Changes.h"

#include "report/UnifiedDiff.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>

namespace cudalint {

void printDiffs(llvm::ArrayRef<FileChange> changes, llvm::raw_ostream& out) {
  llvm::SmallString<128> directory;
  if (llvm::sys::fs::real_path(".", directory)) directory.clear();
  const OutputOptions options{.workingDirectory = directory.str().str()};
  for (const FileChange& change : changes)
    printUnifiedDiff(displayPath(change.path, options), comparableText(change.before),
                     comparableText(change.after), out);
}

std::vector<std::string> saveChanges(llvm::ArrayRef<FileChange> changes, const LintRequest& request,
                                     llvm::raw_ostream& out) {
  std::vector<std::string> failures;
  if (!request.buffers.empty()) {
    out << (changes.empty() ? request.buffers.front().contents.value_or("") : changes.front().after);
    return failures;
  }
  for (const FileChange& change : changes)
    if (llvm::Error error = replaceFile(change.path, change.before, change.after))
      failures.push_back(llvm::toString(std::move(error)));
  return failures;
}

} // namespace cudalint
