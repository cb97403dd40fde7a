#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// What device code is compiled for.
struct Architecture {
  /// Each has all that the one before it has.
  enum class Features : uint8_t { Portable, Family, Specific };

  /// 90 for sm_90 and for sm_90a.
  unsigned number = 80;
  Features features = Features::Portable;

  /// Reads `sm_90a`, `compute_100f`, or such a name without its prefix.
  static std::optional<Architecture> named(llvm::StringRef name);
  std::string str() const;
  /// The macros that tell device code of it, each as `NAME=VALUE`.
  std::vector<std::string> macros() const;

  auto operator<=>(const Architecture&) const = default;
};

} // namespace cudalint
