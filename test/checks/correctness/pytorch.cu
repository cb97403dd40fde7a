// A PyTorch extension, linted without PyTorch.
// args: --select correctness
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>
#define CHECK_INPUT(x) TORCH_CHECK(x.is_cuda() && x.is_contiguous(), #x " must be a contiguous CUDA tensor")
template <class T, int Rank>
using Accessor = torch::PackedTensorAccessor32<T, Rank, torch::RestrictPtrTraits>;

// A dispatched kernel has no guard.
template <class T> __global__ void reluKernel(const T* in, T* out) {
  const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  out[i] = in[i] > T(0) ? in[i] : T(0); // expect: warning missing-bounds-check
}
torch::Tensor relu(torch::Tensor x) {
  CHECK_INPUT(x);
  auto y = torch::empty_like(x);
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "relu", [&] {
    reluKernel<scalar_t><<<(x.numel() + 255) / 256, 256>>>(x.data_ptr<scalar_t>(), y.data_ptr<scalar_t>());
  });
  return y;
}

// A guarded stride loop on the current stream.
template <class T> __global__ void scaleKernel(T* v, int64_t n) {
  for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) // quiet: index-overflow, data-race
    v[i] *= 2;
}
void scale(at::Tensor& x) {
  const c10::cuda::CUDAGuard guard(x.device());
  const dim3 grid(std::min<int64_t>(at::ceil_div<int64_t>(x.numel(), 512), 4096));
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "scale", ([&] {
    scaleKernel<<<grid, 512, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<scalar_t>(), x.numel());
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  }));
}

// TORCH_CHECK states that the width divides.
__global__ void biasKernel(float* v, const float* bias, int width) {
  const int c = blockIdx.y * 128 + threadIdx.x;
  v[blockIdx.x * width + c] += bias[c]; // quiet: missing-bounds-check, data-race // expect: warning index-overflow
}
void addBias(torch::Tensor x, torch::Tensor bias) {
  const int rows = x.size(0), width = x.size(1);
  TORCH_CHECK(x.size(-1) > 0 && x.size(1) % 128 == 0, "bad width ", width);
  biasKernel<<<dim3(rows, width / 128), 128>>>(x.data_ptr<float>(), bias.data_ptr<float>(), width); // quiet: incomplete-coverage
}

// Accessors carry their sizes into the kernel.
__global__ void gateKernel(Accessor<float, 2> state, Accessor<float, 3> gates) {
  const int n = blockIdx.y, c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c < state.size(1)) state[n][c] *= gates[n][0][c]; // quiet: missing-bounds-check, data-race
}
void gate(torch::Tensor state, torch::Tensor gates) {
  gateKernel<<<dim3((state.size(1) + 255) / 256, state.size(0)), 256>>>(
      state.packed_accessor32<float, 2, torch::RestrictPtrTraits>(), gates.packed_accessor32<float, 3, torch::RestrictPtrTraits>());
}

// All rows add to one gradient.
__global__ void biasGradientKernel(Accessor<float, 2> upstream, Accessor<float, 1> gradient) {
  for (int c = threadIdx.x; c < upstream.size(1); c += blockDim.x)
    gradient[c] += upstream[blockIdx.x][c]; // expect: warning data-race
}
torch::Tensor biasGradient(torch::Tensor upstream) {
  auto gradient = torch::zeros({upstream.size(1)}, upstream.options());
  biasGradientKernel<<<upstream.size(0), 128>>>(upstream.packed_accessor32<float, 2, torch::RestrictPtrTraits>(),
                                                gradient.packed_accessor32<float, 1, torch::RestrictPtrTraits>());
  return gradient;
}

// The element count is 64-bit and the index is not.
__global__ void fillKernel(float* v, int64_t n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x; // expect: warning index-overflow
  if (i < n) v[i] = 1;
}
void fill(torch::Tensor x) { fillKernel<<<(x.numel() + 255) / 256, 256>>>(x.data_ptr<float>(), x.numel()); }

// The grid rounds down.
__global__ void negateKernel(float* v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = -v[i];
}
void negate(torch::Tensor x) {
  const int n = x.numel();
  negateKernel<<<n / 256, 256>>>(x.data_ptr<float>(), n); // expect: error incomplete-coverage
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("relu", &relu, "max(x, 0)"); }
