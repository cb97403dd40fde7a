// A check is one file that defines a `RegisteredCheck`; nothing else has to be edited.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>
#include <string_view>

namespace cudalint {

class CheckContext;

enum class CheckGroup : uint8_t {
  Correctness,
  Performance,
  Advice,
  /// On whatever --select says; only --ignore removes it.
  Always,
};

struct Check {
  std::string_view name;
  CheckGroup group = CheckGroup::Correctness;
  /// The release that added it; empty for the first.
  std::string_view since;
  /// One line, for --list-checks.
  std::string_view summary;
  /// Markdown paragraphs, for --explain and the check's page: when it fires, when it is quiet, the remedy.
  std::string_view explanation;
  /// Whole CUDA files: the first gets a finding of this check and the second none.
  std::string_view badExample;
  std::string_view goodExample;
  /// Null for a check whose findings the driver makes.
  void (*run)(CheckContext&) = nullptr;
};

struct RegisteredCheck {
  explicit RegisteredCheck(const Check& check);
};

/// Sorted by group, then by name.
llvm::ArrayRef<Check> allChecks();

/// Null if there is none of that name.
const Check* findCheck(std::string_view name);

std::string_view nameOf(CheckGroup group);

} // namespace cudalint
