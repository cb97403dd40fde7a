#pragma once

#include "frontend/lower/Survey.h"

namespace cudalint {

/// Instantiates a kernel template that the file does not, in one way after another, until `isDone`. A
/// launcher template goes first, since it supplies arguments that fit together, and a launch.
void instantiatePlausibly(ParsedUnit& unit, const Survey& survey, clang::FunctionTemplateDecl& kernel,
                          llvm::function_ref<bool()> isDone);

} // namespace cudalint
