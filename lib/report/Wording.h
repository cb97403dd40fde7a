// The words and figures that every format spells alike.
#pragma once

#include "model/results/LintResult.h"

#include <llvm/ADT/StringRef.h>

namespace cudalint::report {

llvm::StringRef nameOf(Severity severity);
llvm::StringRef nameOf(KernelStatus status);

/// "1,048,576".
std::string grouped(uint64_t value);

/// About three significant digits, with no trailing zero: "32", "4.25", "12.5", "1,024".
std::string figure(double value);

/// Whether it may be part of an identifier or a number.
bool isWordCharacter(char character);

std::string plural(llvm::StringRef noun);

/// "1 block", "4,096 blocks".
std::string counted(uint64_t count, llvm::StringRef noun);

/// "38%" for 0.375.
std::string percent(double share);

/// "96 B", "4.13 KiB".
std::string byteSize(uint64_t bytes);

/// With one space for each run of white space, for an expression that spans lines.
std::string onOneLine(llvm::StringRef text);

/// The message, the details and the help, a line each.
std::string fullMessageOf(const Finding& finding);

} // namespace cudalint::report
