#include "frontend/headers/EmbeddedHeaders.h"
#include "frontend/lower/KernelCode.h"
#include "frontend/parse/ParsedUnit.h"

#include <gmock/gmock.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct Outcome {
  /// Compile errors, missing headers and kernels that could not be emitted.
  std::vector<std::string> problems;
  std::string ir;
};

Outcome compileWithoutToolkit(std::string source, std::vector<std::string> flags = {},
                              unsigned architecture = 80) {
  const CompileSetup setup{.file = "/project/main.cu",
                           .contents = std::move(source),
                           .flags = std::move(flags),
                           .architecture = {architecture}};
  Outcome outcome;
  llvm::Error failure = parseUnit(setup, [&](ParsedUnit& unit) {
    llvm::LLVMContext context;
    const KernelCode code = emitKernels(unit, context);
    for (const CompileError& error : unit.errors()) {
      const Position position = unit.positionOf(error.location);
      outcome.problems.push_back(llvm::formatv("{0}:{1}: {2}", position.file, position.line, error.message));
    }
    for (const MissingHeader& header : unit.missingHeaders())
      outcome.problems.push_back("missing " + header.name);
    for (const EmittedKernel& kernel : code.kernels)
      if (kernel.function == nullptr) outcome.problems.push_back(kernel.name + ": " + kernel.obstacle);
    if (code.module) llvm::raw_string_ostream(outcome.ir) << *code.module;
  });
  if (failure) outcome.problems.push_back(llvm::toString(std::move(failure)));
  return outcome;
}

TEST(BuiltinHeaders, CanAllBeIncludedTogether) {
  std::string source;
  for (const EmbeddedHeader& header : embeddedHeaders()) {
    const auto [folder, name] = llvm::StringRef(header.path).split('/');
    if (folder != "compat" && folder != "standard" && !name.starts_with("cudalint"))
      source += llvm::formatv("#include <{0}>\n", name);
  }
  ASSERT_THAT(source, HasSubstr("<torch/extension.h>"));
  EXPECT_THAT(compileWithoutToolkit(source, {"-std=c++20"}, 90).problems, IsEmpty());
}

TEST(BuiltinHeaders, TypesHaveTheirTrueLayout) {
  const Outcome outcome = compileWithoutToolkit(R"(
    #include <cuda_fp8.h>
    #include <curand_kernel.h>
    #include <mma.h>
    using namespace nvcuda::wmma;
    template <class T> constexpr bool laidOut(int size, int alignment) {
      return sizeof(T) == size && alignof(T) == alignment;
    }
    static_assert(laidOut<char2>(2, 2) && laidOut<char3>(3, 1) && laidOut<uchar4>(4, 4));
    static_assert(laidOut<short2>(4, 4) && laidOut<short4>(8, 8) && laidOut<int4>(16, 16));
    static_assert(laidOut<float2>(8, 8) && laidOut<float3>(12, 4) && laidOut<float4>(16, 16));
    static_assert(laidOut<double2>(16, 16) && laidOut<double4>(32, 16) && laidOut<double4_32a>(32, 32));
    static_assert(laidOut<half>(2, 2) && laidOut<half2>(4, 4) && laidOut<nv_bfloat162>(4, 4));
    static_assert(laidOut<__nv_fp8_e4m3>(1, 1) && laidOut<__nv_fp8x4_e5m2>(4, 4));
    static_assert(laidOut<dim3>(12, 4) && laidOut<curandState>(48, 8));
    static_assert(fragment<matrix_a, 16, 16, 16, half, row_major>::num_elements == 16);
    static_assert(fragment<accumulator, 16, 16, 16, float>::num_elements == 8);
    static_assert(cudaMemcpyDeviceToHost == 2 && cudaErrorLaunchFailure == 719);
    static_assert(cudaDevAttrMultiProcessorCount == 16 && cudaFuncAttributeMaxDynamicSharedMemorySize == 8);
  )");
  EXPECT_THAT(outcome.problems, IsEmpty());
}

TEST(BuiltinHeaders, DeclareTheRuntimeOfOldAndNewReleases) {
  const Outcome outcome = compileWithoutToolkit(R"(
    texture<uchar4, 2, cudaReadModeNormalizedFloat> image;
    __constant__ float weights[4];
    __global__ void child(float* out) { *out = weights[0]; }
    __global__ void parent(float* out, cudaTextureObject_t table) {
      out[threadIdx.x] = tex2D(image, 1, 2).w + tex1Dfetch<float>(table, 3) + __shfl_down(*out, 1);
      child<<<1, 1>>>(out);
    }
    int main() {
      float* data;
      cudaMallocManaged(&data, 128);
      cudaMemPrefetchAsync(data, 128, 0);
      cudaMemPrefetchAsync(data, 128, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0);
      cudaMemcpyToSymbol(weights, data, sizeof weights);
      cudaBindTexture(nullptr, image, data);
      parent<<<min(1, 2), 32, 0, cudaStreamPerThread>>>(data, 0);
      cudaLaunchConfig_t config = {};
      cudaLaunchKernelEx(&config, child, data);
      void* arguments[] = {&data};
      cudaLaunchCooperativeKernel((void*)child, 1, 32, arguments);
      printf("%s\n", cudaGetErrorString(cudaThreadSynchronize()));
    }
  )");
  EXPECT_THAT(outcome.problems, IsEmpty());
  EXPECT_THAT(outcome.ir, HasSubstr("llvm.nvvm.shfl.sync.down.f32"));
}

TEST(BuiltinHeaders, LiveBesideTheStandardLibraryAndAProjectsOwnOverloads) {
  const Outcome outcome = compileWithoutToolkit(R"(
    #include <algorithm>
    #include <cmath>
    using namespace std;
    int max(int a, int b) { return a < b ? b : a; }
    __device__ float atomicMax(float* address, float value) { return atomicExch(address, value); }
    __global__ void mix(float* x, size_t n) {
      assert(n > 0);
      x[min(n, n - 1)] = std::sqrt(x[0]) + std::max(x[1], 1.0f) + max(x[2], 0.5) + rsqrt(x[3]) + abs(x[4]);
      atomicMax(x, isnan(x[5]));
      delete new int;
    }
    int main() { return max(1, 2) + min(1u, 2) + isfinite(rsqrtf(2)); }
  )");
  EXPECT_THAT(outcome.problems, IsEmpty());
  EXPECT_THAT(outcome.ir, HasSubstr("__nv_sqrtf"));
}

TEST(BuiltinHeaders, LeaveWhatOldGpusLackToTheProject) {
  const Outcome outcome = compileWithoutToolkit(R"(
    #include <cuda_fp16.h>
    __device__ double atomicAdd(double* address, double value) { return *address += value; }
    __device__ void atomicAdd(half* address, half value) { *address += value; }
  )",
                                                {}, 52);
  EXPECT_THAT(outcome.problems, IsEmpty());
}

TEST(BuiltinHeaders, SynchronisationAndAtomicsBecomeInstructions) {
  const Outcome outcome = compileWithoutToolkit(R"(
    #include <cooperative_groups/reduce.h>
    #include <cuda/barrier>
    #include <cuda_fp16.h>
    namespace cg = cooperative_groups;
    __global__ void sum(half* total, const half2* in, int* count) {
      __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
      cg::thread_block block = cg::this_thread_block();
      cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
      const float2 pair = __half22float2(__ldg(in + block.thread_rank()) * in[0]);
      atomicAdd(total, cg::reduce(tile, pair.x, cg::plus<float>()));
      cuda::atomic_ref<int, cuda::thread_scope_device>(*count).fetch_max(tile.ballot(pair.y > 0));
      tile.sync();
      block.sync();
      barrier.arrive_and_wait();
      cg::this_grid().sync();
    }
  )");
  EXPECT_THAT(outcome.problems, IsEmpty());
  for (const char* expected : {"atomicrmw fadd", "atomicrmw max", "__cudalint_ordered", "nvvm.shfl.sync.bfly",
                               "nvvm.vote.ballot.sync", "nvvm.bar.warp.sync", "nvvm.barrier.cta.sync",
                               "nvvm.mbarrier.arrive", "cooperative_groups10grid_group4sync"})
    EXPECT_THAT(outcome.ir, HasSubstr(expected));
}

TEST(BuiltinHeaders, CubCollectivesHaveBodies) {
  const Outcome outcome = compileWithoutToolkit(R"(
    #include <cub/cub.cuh>
    #include <thrust/device_vector.h>
    __global__ void scan(int* data) {
      using Load = cub::BlockLoad<int, 128, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
      using Scan = cub::BlockScan<int, 128>;
      __shared__ union { Load::TempStorage load; Scan::TempStorage scan; } storage;
      int items[4], total;
      Load(storage.load).Load(data, items, 500, 0);
      __syncthreads();
      Scan(storage.scan).ExclusiveSum(items, items, total);
      items[0] += cub::BlockReduce<int, 128>().Reduce(total, cub::Max());
      cub::BlockStore<int, 128, 4>().Store(data, items);
    }
    int main() {
      thrust::device_vector<int> data(512);
      scan<<<1, 128>>>(thrust::raw_pointer_cast(data.data()));
      return thrust::reduce(thrust::device, data.begin(), data.end());
    }
  )");
  EXPECT_THAT(outcome.problems, IsEmpty());
  EXPECT_THAT(outcome.ir, HasSubstr("nvvm.shfl.sync"));
  EXPECT_THAT(outcome.ir, Not(testing::ContainsRegex("\ndeclare [^\n]*@_ZNK?3cub")));
}

TEST(FallbackHeaders, LetAPyTorchExtensionInstantiateItsKernel) {
  const Outcome outcome = compileWithoutToolkit(
      R"(
    #include <ATen/cuda/Atomic.cuh>
    #include <ATen/cuda/CUDAContext.h>
    #include <ATen/cuda/detail/KernelUtils.h>
    #include <c10/cuda/CUDAGuard.h>
    #include <torch/extension.h>
    template <class T> __global__ void trace(torch::PackedTensorAccessor32<T, 2> matrix, T* out) {
      CUDA_KERNEL_LOOP(i, matrix.size(0)) gpuAtomicAdd(out, matrix[i][i] * 2);
    }
    template __global__ void trace(torch::PackedTensorAccessor32<at::Half, 2>, at::Half*);
    torch::Tensor run(torch::Tensor matrix) {
      TORCH_CHECK(matrix.is_cuda() && matrix.dtype() != torch::kInt32, "a float tensor on the GPU");
      const at::cuda::OptionalCUDAGuard guard(device_of(matrix));
      auto out = torch::zeros({1}, matrix.options());
      AT_DISPATCH_FLOATING_TYPES_AND_HALF(matrix.scalar_type(), "trace", [&] {
        trace<<<1, 64, 0, at::cuda::getCurrentCUDAStream()>>>(matrix.packed_accessor32<scalar_t, 2>(),
                                                              out.data_ptr<scalar_t>());
      });
      return out.view({-1});
    }
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", &run, py::arg("matrix")); }
  )",
      {"-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__", "-D__CUDA_NO_HALF2_OPERATORS__",
       "-D__CUDA_NO_BFLOAT16_CONVERSIONS__"});
  EXPECT_THAT(outcome.problems, IsEmpty());
  EXPECT_THAT(outcome.ir, HasSubstr("_Z5traceIfE"));
  EXPECT_THAT(outcome.ir, HasSubstr("atomicrmw fadd"));
}

} // namespace
} // namespace cudalint
