#pragma once

#include "driver/CheckSelection.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// A line for each check: its name, its group and its summary.
void printCheckList(llvm::raw_ostream& out);

/// In Markdown; the check's page in the manual is this text.
void printExplanation(const Check& check, llvm::raw_ostream& out);

} // namespace cudalint
