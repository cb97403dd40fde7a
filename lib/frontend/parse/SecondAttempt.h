#pragma once

#include "frontend/parse/ParsedUnit.h"

namespace cudalint {

/// Some settings suit a few files and would break others, so they wait until errors ask for them: C++20, the
/// texture references that CUDA 12 removed, MSVC's keywords, forgotten standard headers and `template`
/// keywords, and a GPU with clusters. Returns the unit's setup with those, if any is new.
std::optional<CompileSetup> amendSetup(ParsedUnit& unit);

} // namespace cudalint
