#include "model/device/Dim3.h"

#include <llvm/Support/MathExtras.h>

namespace cudalint {

uint64_t Dim3::count() const { return llvm::SaturatingMultiply(llvm::SaturatingMultiply(x, y), z); }

std::string Dim3::str() const {
  return "(" + std::to_string(x) + "," + std::to_string(y) + "," + std::to_string(z) + ")";
}

} // namespace cudalint
