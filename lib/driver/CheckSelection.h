#pragma once

#include "checks/Check.h"

#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// Each item is a check's name, a glob, a group or `all`.
struct CheckSelection {
  /// If no layer has one: `correctness` and `performance`.
  std::optional<std::vector<std::string>> select;
  std::vector<std::string> extendSelect;
  std::vector<std::string> ignore;
};

/// Fails, suggesting the nearest name, unless the item selects some check.
llvm::Error validateSelector(llvm::StringRef item, llvm::ArrayRef<Check> known = allChecks());

bool anySelects(llvm::ArrayRef<std::string> items, const Check& check);

/// Each layer works on the outcome of those before it: `select` replaces that, `extendSelect` adds to it and
/// `ignore` takes from it. The group `Always` leaves only by `ignore`. The order is that of `known`.
llvm::Expected<std::vector<const Check*>> selectChecks(llvm::ArrayRef<CheckSelection> layers,
                                                       llvm::ArrayRef<Check> known = allChecks());

/// The check of that name; the error suggests the nearest one.
llvm::Expected<const Check&> checkNamed(llvm::StringRef name, llvm::ArrayRef<Check> known = allChecks());

} // namespace cudalint
