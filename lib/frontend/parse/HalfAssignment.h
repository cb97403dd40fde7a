#pragma once

namespace clang {
class Decl;
} // namespace clang

namespace cudalint {

/// nvcc accepts `pair = {a, b}` for `half2` and `nv_bfloat162`. Clang finds it ambiguous, because of an
/// assignment from the raw struct, which a converting constructor makes redundant. This hides that assignment
/// once `declaration`, from the toolkit, has defined it.
void hideRawHalfAssignment(clang::Decl& declaration);

} // namespace cudalint
