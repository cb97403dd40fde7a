#pragma once

#include "checks/Check.h"

#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// Each item is a check's name, a glob, a group or `all`.
struct CheckSelection {
  /// Absent: `correctness` and `performance`.
  std::optional<std::vector<std::string>> select;
  std::vector<std::string> extendSelect;
  std::vector<std::string> ignore;
};

/// The selected checks and the group `Always`, less the ignored ones, in the order of `known`.
llvm::Expected<std::vector<const Check*>> selectChecks(const CheckSelection& selection,
                                                       llvm::ArrayRef<Check> known = allChecks());

/// The check of that name; the error suggests the nearest one.
llvm::Expected<const Check&> checkNamed(llvm::StringRef name, llvm::ArrayRef<Check> known = allChecks());

} // namespace cudalint
