#pragma once

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

bool isTriageRule(llvm::StringRef name);

/// A line for each: its name, then its reason.
void printRuleList(llvm::raw_ostream& out);

} // namespace cudalint
