#pragma once

#include <string>

namespace cudalint {

/// Rewrites what nvcc accepts and Clang does not, and blanks `#line`. The length and every line stay as they
/// are, so positions in the result are positions in the original.
void repairSource(std::string& text);

} // namespace cudalint
