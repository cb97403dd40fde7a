// args: --arch sm_90a
#include "../../data/pipelines/ptx.cuh"

#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

#define TX threadIdx.x
#define FLOAT4(element) (*reinterpret_cast<float4*>(&(element)))

__global__ void paddedByOne(float4* quads) {
  __shared__ __align__(16) float tile[32][33];
  FLOAT4(tile[TX][0]) = quads[TX]; // expect: error misaligned-access "a 16-byte access to 'tile' is misaligned", error misaligned-access "at byte 132"
  __syncthreads();
  quads[TX] = FLOAT4(tile[31 - TX][0]); // quiet: misaligned-access
}

__global__ void paddedByFour(float4* quads) {
  __shared__ __align__(16) float tile[32][36];
  FLOAT4(tile[TX][0]) = quads[TX]; // quiet: misaligned-access
  __syncthreads();
  quads[TX] = FLOAT4(tile[31 - TX][0]); // quiet: misaligned-access
}

__global__ void slidingWindow(float* v, float4* quads) {
  quads[TX] = FLOAT4(v[TX]); // expect: error misaligned-access "at byte 4"
}

__global__ void wholeQuads(float* v, float4* quads) {
  quads[TX] = FLOAT4(v[4 * TX]); // quiet: misaligned-access
}

__global__ void threeFloatsNeedOnlyFour(float* v, float* out) {
  const float3 point = *reinterpret_cast<float3*>(&v[TX]); // quiet: misaligned-access
  out[TX] = point.x + point.y + point.z;
}

__global__ void wordAfterHeader(char* bytes, float* out) {
  out[TX] = reinterpret_cast<float*>(bytes + 2)[TX]; // expect: error misaligned-access "a 4-byte access"
}

__global__ void wordByMemcpy(char* bytes, float* out) {
  float word;
  memcpy(&word, bytes + 2 + 4 * TX, sizeof word); // quiet: misaligned-access
  out[TX] = word;
}

__global__ void oddPairOfHalves(half* halves, half2* pairs) {
  pairs[TX] = *reinterpret_cast<half2*>(&halves[2 * TX + 1]); // expect: error misaligned-access "a 4-byte access"
}

__global__ void wideAtomic(float* v) {
  atomicAdd(reinterpret_cast<unsigned long long*>(v + 1), 1ull); // expect: error misaligned-access "8-byte access"
}

__global__ void behindATest(float* v, float4* quads) {
  if (reinterpret_cast<uintptr_t>(&v[TX]) % 16 == 0) quads[TX] = FLOAT4(v[TX]); // quiet: misaligned-access
}

__global__ void callersPitch(float* v, float4* quads, int pitch) {
  quads[TX] = FLOAT4(v[TX * pitch]); // quiet: misaligned-access
}

__global__ void oddPitch(float* v, float4* quads, int pitch) {
  quads[TX] = FLOAT4(v[TX * pitch]); // expect: error misaligned-access "multiples of 16 bytes"
}

__global__ void slice(float* v, float4* quads) {
  quads[TX] = FLOAT4(v[4 * TX]); // expect: error misaligned-access
}

void launchPitches(float4* quads) {
  float* v;
  cudaMalloc(&v, 1 << 20);
  oddPitch<<<1, 32>>>(v, quads, 130);
  slice<<<1, 32>>>(v + 1, quads);
}

__global__ void afterAScalar(float4* quads, float* out) {
  __shared__ float scale;
  __shared__ float tile[128];
  if (TX == 0) scale = out[32];
  FLOAT4(tile[4 * TX]) = quads[TX]; // expect: warning misaligned-access "declare it with __align__(16)"
  __syncthreads();
  out[TX] = tile[TX] * scale;
}

__global__ void alignedAfterAScalar(float4* quads, float* out) {
  __shared__ float scale;
  __shared__ __align__(16) float tile[128];
  if (TX == 0) scale = out[32];
  FLOAT4(tile[4 * TX]) = quads[TX]; // quiet: misaligned-access
  __syncthreads();
  out[TX] = tile[TX] * scale;
}

__global__ void carved(double* doubles) {
  extern __shared__ __align__(16) char pool[];
  double* sums = reinterpret_cast<double*>(pool + 33 * sizeof(int));
  sums[TX] = doubles[TX]; // expect: error misaligned-access "8-byte access"
  __syncthreads();
  doubles[TX] = sums[31 - TX];
}

__global__ void asyncCopies(float* v, float* out) {
  __shared__ __align__(16) float even[32][4], odd[32][5], narrow[32][5];
  __pipeline_memcpy_async(even[TX], &v[4 * TX], 16); // quiet: misaligned-access
  __pipeline_memcpy_async(odd[TX], &v[4 * TX], 16);  // expect: error misaligned-access "16-byte access to 'odd'"
  __pipeline_memcpy_async(narrow[TX], &v[TX], 4);    // quiet: misaligned-access
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[TX] = even[TX][0] + odd[TX][0] + narrow[TX][0];
}

__global__ void bulkCopies(float* v, float* out) {
  __shared__ __align__(16) float tile[32];
  tile[TX] = TX;
  fenceProxy();
  __syncthreads();
  if (TX != 0) return;
  storeBulk(v + 4, tile, sizeof tile);   // quiet: misaligned-access
  storeBulk(out + 2, tile, sizeof tile); // expect: error misaligned-access "16-byte access to 'out'"
  commitBulk();
  waitBulk<0>();
}

__global__ void matrixRows(uint4* words) {
  __shared__ __align__(16) half wide[32][16 + 8], loaded[32][16 + 4], stored[32][16 + 2];
  storeMatrices(wide[TX], words[TX]);   // quiet: misaligned-access
  storeMatrices(stored[TX], words[TX]); // expect: error misaligned-access "'stored'"
  for (int i = 0; i < 8; ++i) loaded[TX][i] = stored[TX][i];
  __syncthreads();
  words[TX] = loadMatrices(wide[TX]);        // quiet: misaligned-access
  words[TX + 32] = loadMatrices(loaded[TX]); // expect: error misaligned-access "'loaded'"
}

using Left = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using Sum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__global__ void paddedFragments(half* halves, float* out) {
  Left left;
  wmma::load_matrix_sync(left, halves + 16, 24); // quiet: misaligned-access
  Sum sum;
  wmma::fill_fragment(sum, left.x[0]);
  wmma::store_matrix_sync(out + 8, sum, 20, wmma::mem_row_major); // quiet: misaligned-access
}

__global__ void skewedFragments(half* halves, float* out) {
  Left left;
  wmma::load_matrix_sync(left, halves, 17); // expect: error misaligned-access "'halves'"
  Sum sum;
  wmma::fill_fragment(sum, left.x[0]);
  wmma::store_matrix_sync(out + 1, sum, 16, wmma::mem_row_major); // expect: error misaligned-access "'out'"
}

void launch(float4* quads, float* v, float* out, char* bytes, half* halves, half2* pairs, int pitch,
            double* doubles, uint4* words) {
  paddedByOne<<<1, 32>>>(quads);
  paddedByFour<<<1, 32>>>(quads);
  slidingWindow<<<1, 32>>>(v, quads);
  wholeQuads<<<1, 32>>>(v, quads);
  threeFloatsNeedOnlyFour<<<1, 32>>>(v, out);
  wordAfterHeader<<<1, 32>>>(bytes, out);
  wordByMemcpy<<<1, 32>>>(bytes, out);
  oddPairOfHalves<<<1, 32>>>(halves, pairs);
  wideAtomic<<<1, 32>>>(v);
  behindATest<<<1, 32>>>(v, quads);
  callersPitch<<<1, 32>>>(v, quads, pitch);
  afterAScalar<<<1, 32>>>(quads, out);
  alignedAfterAScalar<<<1, 32>>>(quads, out);
  carved<<<1, 32, 1024>>>(doubles);
  asyncCopies<<<1, 32>>>(v, out);
  bulkCopies<<<1, 32>>>(v, out);
  matrixRows<<<1, 32>>>(words);
  paddedFragments<<<1, 32>>>(halves, out);
  skewedFragments<<<1, 32>>>(halves, out);
}
