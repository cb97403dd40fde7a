#pragma once

#include <cstddef>

namespace cudalint {

/// Keeps a bar on one line of the terminal up to date, and leaves the line empty at the end.
void showProgress(size_t done, size_t total);

} // namespace cudalint
