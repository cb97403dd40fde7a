#include "model/device/Architecture.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {

std::optional<Architecture> Architecture::named(llvm::StringRef name) {
  constexpr unsigned kOldest = 20;
  constexpr unsigned kNewest = 999;
  Architecture named;
  if (!name.consume_front("sm_")) name.consume_front("compute_");
  if (name.consume_back("a"))
    named.features = Features::Specific;
  else if (name.consume_back("f"))
    named.features = Features::Family;
  if (!llvm::to_integer(name.trim(), named.number, /*Base=*/10) || named.number < kOldest ||
      named.number > kNewest)
    return std::nullopt;
  return named;
}

std::string Architecture::str() const {
  const char* suffix = features == Features::Specific ? "a" : features == Features::Family ? "f" : "";
  return "sm_" + std::to_string(number) + suffix;
}

std::vector<std::string> Architecture::macros() const {
  const std::string value = std::to_string(number * 10);
  std::vector<std::string> macros{"__CUDA_ARCH__=" + value};
  if (features >= Features::Family) macros.push_back("__CUDA_ARCH_FAMILY_SPECIFIC__=" + value);
  if (features == Features::Specific) {
    macros.push_back("__CUDA_ARCH_SPECIFIC__=" + value);
    macros.push_back("__CUDA_ARCH_FEAT_SM" + std::to_string(number) + "_ALL=1");
  }
  return macros;
}

} // namespace cudalint
