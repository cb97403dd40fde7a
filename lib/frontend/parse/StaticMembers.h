#pragma once

namespace clang {
class Diagnostic;
} // namespace clang

namespace cudalint {

/// nvcc takes `object.kConstant` for a constant even where `object` is none. Given Clang's complaint about a
/// `constexpr` variable, this folds the initialiser by that rule, and returns whether that worked.
bool foldLikeNvcc(const clang::Diagnostic& complaint);

} // namespace cudalint
