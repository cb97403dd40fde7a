#pragma once

#include "frontend/parse/Preamble.h"

namespace cudalint {

/// Compiles the preamble's text with the flags of `setup`, and fills in the rest of it. False if Clang could
/// not be run.
bool precompile(const CompileSetup& setup, Preamble& preamble);

} // namespace cudalint
