#include "driver/Serialization.h"

#include "support/Bytes.h"

namespace cudalint {

std::string serialize(const LintResult& result) { return toBytes(result); }

llvm::Expected<LintResult> deserialize(llvm::StringRef stored) {
  if (std::optional<LintResult> result = fromBytes<LintResult>(stored)) return std::move(*result);
  return llvm::createStringError("the worker's answer is incomplete");
}

} // namespace cudalint
