// Makes cuda::std a view of std, whose constexpr functions Clang lets device code call.
#pragma once

namespace std {}
namespace cuda {
namespace std {
using namespace ::std;
} // namespace std
} // namespace cuda
