// Which branches would be compiled under other macros. A trial runs Clang's preprocessor over the directives
// of the user's files alone, which takes a small part of a parse. Other files count as empty, and the macros
// that they define keep the values that they had in the parse.
#pragma once

#include "frontend/configure/Branches.h"
#include "frontend/parse/ParsedUnit.h"

#include <llvm/ADT/BitVector.h>

#include <map>

namespace cudalint {

class BranchTrials {
public:
  explicit BranchTrials(ParsedUnit& unit);

  ParsedUnit& unit() const { return unit_; }
  /// Whether a user's file names `__CUDA_ARCH__` or one of its kin. Far quicker than a trial.
  bool mentionsArchitecture() const { return mentionsArchitecture_; }
  std::string mainFile() const { return unit_.pathOf(unit_.setup().file); }
  llvm::ArrayRef<Branch> branches();

  /// Each macro is `NAME=VALUE`. With none for the architecture, this is the host pass.
  const llvm::BitVector& takenWith(const std::vector<std::string>& macros);
  const llvm::BitVector& takenFor(const Architecture& architecture) {
    return takenWith(architecture.macros());
  }

private:
  std::string predefinitions();
  llvm::BitVector preprocess(const std::string& predefinitions);

  ParsedUnit& unit_;
  /// By path, until the branches are first asked for.
  std::vector<std::pair<std::string, std::string>> unread_;
  bool mentionsArchitecture_ = false;
  Branches branches_;
  std::optional<std::string> predefinitions_;
  std::map<std::vector<std::string>, llvm::BitVector> taken_;
};

} // namespace cudalint
