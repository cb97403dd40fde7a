#include "checks/Check.h"

namespace cudalint {
namespace {

// A comment in a header is judged by all the files that include it, so the driver makes these findings.
const RegisteredCheck kCheck({
    .name = "unused-suppression",
    .group = CheckGroup::Always,
    .summary = "A NOLINT comment that hides nothing",
    .explanation = R"(
A `NOLINT` comment names a check that ran and found nothing there. Left in place, it would hide the next real
finding. This also fires on a `cudalint-` name that is no check's, and on a `NOLINTBEGIN` or `NOLINTEND` that
lacks the other.

It is quiet on a bare `NOLINT`, on globs and on other tools' names, since those may be meant for clang-tidy. It is
also quiet where the check may not have seen the code: under an `#if`, in a function that nothing uses, in a file
with a compile error or a kernel that was not examined in full, and in a header unless the whole tree is linted.

It is on whatever `--select` says; `--ignore unused-suppression` turns it off.
)",
    .badExample = R"(
__global__ void fill(float* out) {
  out[threadIdx.x] = 1.0f; // NOLINT(cudalint-data-race)
}
)",
    .goodExample = R"(
__global__ void fill(float* out) {
  out[threadIdx.x] = 1.0f;
}
)",
});

} // namespace
} // namespace cudalint
