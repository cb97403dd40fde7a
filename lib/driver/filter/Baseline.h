// The findings that a project has decided to live with. An entry names a line by its text, not by its number,
// so that it still applies after the line has moved.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <map>

namespace cudalint {

struct BaselineEntry {
  /// Canonical.
  std::string file;
  std::string check;
  /// As `report::codeOf` gives it.
  std::string code;
  /// Without template arguments. It only decides between lines of equal text.
  std::string kernel;

  auto operator<=>(const BaselineEntry&) const = default;
};

/// How often each entry occurs.
using Baseline = std::map<BaselineEntry, size_t>;

/// An error names the file.
llvm::Expected<Baseline> loadBaseline(const std::string& file);
llvm::Error saveBaseline(const Baseline& baseline, const std::string& file);

/// The kernels of the entries that have that file, check and code.
std::vector<std::string> kernelsAlike(const Baseline& baseline, const BaselineEntry& entry);

/// Gives the entries of each file that is gone to the unlisted file that has the most of them among `found`.
void followMovedFiles(Baseline& baseline, llvm::ArrayRef<BaselineEntry> found);

/// Takes out of `baseline` one occurrence for each of `found` that it holds, and tells which those are.
std::vector<bool> takeMatches(Baseline& baseline, llvm::ArrayRef<BaselineEntry> found);

} // namespace cudalint
