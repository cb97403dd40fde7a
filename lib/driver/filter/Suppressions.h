#pragma once

#include "checks/Check.h"
#include "model/results/Finding.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace cudalint {

/// The NOLINT comments of one file, which read as they do for clang-tidy.
class Suppressions {
public:
  /// `source` is the decoded text of `file`.
  Suppressions(const std::string& file, const std::string& source);

  /// Also notes which comments that took.
  bool hide(const Finding& finding);

  /// An `unused-suppression` finding for each name of an unknown check, for each NOLINTBEGIN or NOLINTEND of
  /// ours that lacks the other, and for each check that hid nothing although `wouldHaveFired` holds for it.
  std::vector<Finding>
  unused(llvm::function_ref<bool(const Check&, unsigned firstLine, unsigned lastLine)> wouldHaveFired) const;

private:
  struct Item {
    std::string pattern;
    Range range;
    bool isUsed = false;
  };
  struct Comment {
    std::vector<Item> items;
    unsigned firstLine = 0;
    /// Zero for a NOLINTBEGIN or NOLINTEND that lacks the other, which hides nothing.
    unsigned lastLine = 0;
    bool isEnd = false;
    /// Under an `#if` or around one, so that its code may not have been compiled.
    bool isConditional = false;
  };

  void read(llvm::StringRef line, Position start, bool isConditional);
  void add(Comment comment, llvm::StringRef suffix);

  std::vector<Comment> comments_;
  /// The indices of the NOLINTBEGINs that are still open.
  std::vector<size_t> open_;
};

} // namespace cudalint
