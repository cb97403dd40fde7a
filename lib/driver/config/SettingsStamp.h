#pragma once

#include "driver/Request.h"

namespace cudalint {

/// Changes when a config, database or baseline that bears on `file` is made, edited or removed.
std::string stampOfSettings(const LintRequest& request, const std::string& file);

} // namespace cudalint
