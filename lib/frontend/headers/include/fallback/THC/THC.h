// What old extensions use from THC. PyTorch has dropped it, so this may meet the real ATen.
#pragma once

#include <ATen/ATen.h>
#include <ATen/cuda/CUDAContext.h>

struct THCState;
#define THCudaCheck(...) C10_CUDA_CHECK(__VA_ARGS__)
template <class Value>
constexpr Value THCCeilDiv(Value a, Value b) {
  return (a + b - 1) / b;
}
