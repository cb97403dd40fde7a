#pragma once

#include "model/results/Finding.h"
#include "report/OutputOptions.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/raw_ostream.h>

namespace cudalint::report {

/// Each finding with its source line, details, help and notes.
void printText(llvm::ArrayRef<Finding> findings, const OutputOptions& options, llvm::raw_ostream& out);

/// One line for each finding.
void printConcise(llvm::ArrayRef<Finding> findings, const OutputOptions& options, llvm::raw_ostream& out);

} // namespace cudalint::report
