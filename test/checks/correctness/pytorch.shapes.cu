// args: --select out-of-bounds,missing-bounds-check,not-analyzed
#include <ATen/cuda/CUDAGraphsUtils.cuh>
#include <ATen/cuda/NumericLimits.cuh>
#include <c10/util/Float8_e4m3fn.h>
#include <torch/extension.h>

template <int Id> __global__ void pairs(float* out, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  if constexpr (Id == 0) out[rows + row] = 0; // expect: error out-of-bounds
  if constexpr (Id == 1) out[rows + row] = 1; // quiet: out-of-bounds
  if constexpr (Id == 2) out[rows + row] = 2; // expect: error out-of-bounds
  if constexpr (Id == 3) out[rows + row] = 3; // quiet: out-of-bounds
  if constexpr (Id == 4) out[rows + row] = 4; // quiet: out-of-bounds
  if constexpr (Id == 5) out[rows + row] = 5; // expect: error out-of-bounds
}
template <int Id> void fill(const at::Tensor& out, int rows) {
  pairs<Id><<<(rows + 127) / 128, 128>>>(out.data_ptr<float>(), rows);
}

void tooShort(at::Tensor x) { fill<0>(torch::zeros({x.size(0)}, x.options()), x.size(0)); }
void longEnough(at::Tensor x) { fill<1>(x.new_empty({2, x.sizes()[0]}), x.size(0)); }
void alike(const at::Tensor& x) { fill<2>(torch::empty_like(x).contiguous(), x.numel()); }
// Nothing says that it has one dimension.
void unknownRank(const at::Tensor& x) { fill<3>(torch::empty_like(x), x.size(0)); }
void resized(at::Tensor x) {
  at::Tensor out = torch::empty({x.size(0)}, x.options());
  out.resize_({2, x.size(0)});
  fill<4>(out, x.size(0));
}
void checkedRank(const at::Tensor& x) {
  TORCH_CHECK(x.dim() == 1, "x must be a vector");
  fill<5>(x, x.size(0));
}

// The length goes with the sizes, and with each type of a dispatch.
template <class T> __global__ void copyRows(const T* in, T* out, int64_t width) {
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    out[blockIdx.x * width + i] = in[blockIdx.x * width + i]; // quiet: out-of-bounds, missing-bounds-check
}
at::Tensor copy(const at::Tensor& x) {
  const int64_t width = x.size(-1);
  const at::Tensor flat = x.view({-1, width});
  at::Tensor out = at::empty_like(x);
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "copy", [&] {
    copyRows<<<flat.size(0), 256>>>(x.data_ptr<scalar_t>(), out.data_ptr<scalar_t>(), width);
  });
  return out;
}

template <class T> __global__ void stage(const T* x, T* y) {
  extern __shared__ __align__(8) char bytes[];
  T* staged = reinterpret_cast<T*>(bytes);
  staged[threadIdx.x] = x[threadIdx.x]; // expect: error out-of-bounds
  y[threadIdx.x] = staged[threadIdx.x];
}
void onlyDoubleOverruns(at::Tensor x) {
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "stage", [&] {
    stage<<<1, 64, 64 * sizeof(float)>>>(x.data_ptr<scalar_t>(), x.data_ptr<scalar_t>());
  });
}

__global__ void shift(torch::PackedTensorAccessor64<float, 1> v) {
  const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < v.size(0)) v[i + 1] = 0; // expect: error out-of-bounds
}
void throughAccessor(at::Tensor v) { shift<<<(v.size(0) + 63) / 64, 64>>>(v.packed_accessor64<float, 1>()); }

// An optional tensor's pointer is null in the launch that is made without one.
template <bool HasOffsets> __global__ void gather(const int* offsets, float* out) {
  __shared__ float tile[32];
  tile[offsets ? threadIdx.x : threadIdx.x + HasOffsets] = 0; // quiet: out-of-bounds
  if (!offsets) out[threadIdx.x] = tile[threadIdx.x + 32]; // expect: error out-of-bounds
}
void maybeGather(const c10::optional<at::Tensor>& offsets, float* out) {
  const int* given = offsets.has_value() ? offsets->data_ptr<int>() : nullptr;
  if (given)
    gather<true><<<1, 32>>>(given, out);
  else
    gather<false><<<1, 32>>>(given, out);
}

struct Packer : torch::CustomClassHolder {};

__global__ void quantize(c10::Float8_e4m3fn* out, at::PhiloxCudaState state) { // quiet: not-analyzed
  const auto [seed, offset] = at::cuda::philox::unpack(state);
  const c10::Float8_e4m3fn most = std::numeric_limits<c10::Float8_e4m3fn>::max();
  out[threadIdx.x] = fmaxf(-most, at::numeric_limits<float>::lowest() + seed + offset) / most;
}
void runQuantize(at::Tensor out, at::PhiloxCudaState state) {
  quantize<<<1, 32>>>(out.data_ptr<c10::Float8_e4m3fn>(), state);
}
