// Colours one line of CUDA at a time. A mistake costs only a colour, so this is no lexer.
#pragma once

#include "report/Excerpt.h"
#include "report/html/Html.h"

namespace cudalint::report {

/// Whether a block comment is open after the line, given whether one was before it.
bool endsInComment(llvm::StringRef line, bool startsInComment);

/// The marked part of the excerpt is wrapped in `<mark>`.
Html highlighted(const Excerpt& excerpt, bool startsInComment);

} // namespace cudalint::report
