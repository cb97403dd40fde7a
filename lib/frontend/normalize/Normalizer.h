#pragma once

#include "model/device/Dim3.h"
#include "model/device/LoweredKernel.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <functional>
#include <memory>

namespace cudalint {

/// Turns the kernels of one module, as Clang emits them, into plain address arithmetic. Helpers are
/// simplified once, however many kernels call them.
class Normalizer {
public:
  /// IR instructions in one function after inlining.
  static constexpr unsigned kMostInstructions = 400'000;

  explicit Normalizer(std::function<bool(llvm::StringRef)> isUserFile);
  ~Normalizer();

  /// Works in place. Slots are named after their parameter alone. `block` is the only one that the kernel can
  /// run with, if it states one.
  llvm::Expected<LoweredKernel> normalize(llvm::Function& kernel, const std::optional<Dim3>& block = {});

private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

} // namespace cudalint
