// The bytes in which a worker hands its result back. Only the same binary can read them.
#pragma once

#include "model/results/LintResult.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace cudalint {

std::string serialize(const LintResult& result);

llvm::Expected<LintResult> deserialize(llvm::StringRef stored);

} // namespace cudalint
