// The values that the command line and a config spell alike.
#pragma once

#include "model/device/Dim3.h"

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <vector>

namespace cudalint {

inline constexpr llvm::StringLiteral kExpectedSize = "one to three positive numbers, such as 32,8";
inline constexpr llvm::StringLiteral kExpectedArchitecture = "a GPU such as sm_80";

std::optional<unsigned> parsePositive(llvm::StringRef text);
std::optional<Dim3> parseSize(llvm::StringRef text);
/// The items between commas or line ends, trimmed, less the empty ones.
std::vector<std::string> parseList(llvm::StringRef text);

} // namespace cudalint
