// The torch namespace: ATen, with shorter names for the element types.
#pragma once

#include "../ATen/ATen.h"

namespace torch {

using namespace at;
using Dtype = ScalarType;
constexpr Dtype kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong,
                kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble;
constexpr Dtype kU8 = kByte, kI8 = kChar, kI16 = kShort, kI32 = kInt, kI64 = kLong, kF16 = kHalf,
                kF32 = kFloat, kF64 = kDouble;

struct NoGradGuard {
  NoGradGuard();
};

namespace cuda {
bool is_available();
void synchronize(int64_t device = -1);
} // namespace cuda

} // namespace torch
