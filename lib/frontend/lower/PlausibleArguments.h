#pragma once

#include "frontend/lower/Survey.h"

#include <clang/AST/TemplateBase.h>

namespace cudalint {

/// What a caller might pass for a template's parameter, likeliest first: what unresolved uses of the template
/// pass, then the default, then guesses from the parameter's name and type. A null argument stands for the
/// default, or for an empty pack.
std::vector<clang::TemplateArgument> plausibleArguments(const clang::FunctionTemplateDecl& generic,
                                                        unsigned parameter, const Survey& survey);

} // namespace cudalint
