#pragma once

#include <string>

namespace cudalint {

/// Where the build says that docs/ is published; else the installed copy; else empty.
std::string manualUri();

} // namespace cudalint
