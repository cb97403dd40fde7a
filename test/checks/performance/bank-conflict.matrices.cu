// args: --arch sm_90a
#include "../../data/pipelines/ptx.cuh"

#include <cuda_fp16.h>

#define TX threadIdx.x
#define FLOAT4(element) (*reinterpret_cast<float4*>(&(element)))

// Fills 32 rows of 64 halves; a quarter of a warp writes one row.
template <int Pitch>
__device__ void fill(half (*tile)[Pitch], const uint4* words) {
  for (int i = TX; i < 256; i += 32) *reinterpret_cast<uint4*>(&tile[i / 8][i % 8 * 8]) = words[i]; // quiet: bank-conflict
  __syncthreads();
}

__global__ void plainRows(uint4* words) {
  __shared__ __align__(16) half tile[32][64];
  fill(tile, words);
  words[TX] = loadMatrices(tile[TX]); // expect: warning bank-conflict "8-way"
}

__global__ void paddedRows(uint4* words) {
  __shared__ __align__(16) half tile[32][64 + 8];
  fill(tile, words);
  words[TX] = loadMatrices(tile[TX]); // quiet: bank-conflict
}

__global__ void swizzledRows(uint4* words) {
  __shared__ __align__(16) half tile[32][64];
  fill(tile, words);
  for (int k = 0; k < 8; ++k) words[k * 32 + TX] = loadMatrices(&tile[TX][(k ^ TX % 8) * 8]); // quiet: bank-conflict
}

__global__ void halfASwizzle(uint4* words) {
  __shared__ __align__(16) half tile[32][64];
  fill(tile, words);
  for (int k = 0; k < 8; ++k) words[k * 32 + TX] = loadMatrices(&tile[TX][(k ^ TX % 2) * 8]); // expect: warning bank-conflict "4-way"
}

// The lanes that give no address cost nothing.
__global__ void oneMatrix(uint4* words) {
  __shared__ __align__(16) half tile[32][64];
  fill(tile, words);
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];" // quiet: bank-conflict
               : "=r"(words[TX].x)
               : "r"(sharedAddress(TX < 8 ? &tile[0][TX * 8] : tile[TX])));
}

__global__ void storedPlain(uint4* words) {
  __shared__ uint4 tile[32][8];
  for (int k = 0; k < 8; ++k) storeMatrices(&tile[TX][k], words[k * 32 + TX]); // expect: warning bank-conflict "8-way"
  __syncthreads();
  words[TX] = tile[TX / 8][TX % 8];
}

__global__ void storedSwizzled(uint4* words) {
  __shared__ uint4 tile[32][8];
  for (int k = 0; k < 8; ++k) storeMatrices(&tile[TX][k ^ TX % 8], words[k * 32 + TX]); // quiet: bank-conflict
  __syncthreads();
  words[TX] = tile[TX / 8][TX % 8];
}

__global__ void copiedDownColumns(uint4* words) {
  __shared__ uint4 tile[32][8];
  for (int k = 0; k < 8; ++k) copy16(&tile[TX][k], &words[k * 32 + TX]); // expect: warning bank-conflict "8-way"
  commitCopies();
  waitCopies<0>();
  __syncthreads();
  words[TX] = tile[TX / 8][TX % 8];
}

__global__ void copiedSwizzled(uint4* words) {
  __shared__ uint4 tile[32][8];
  for (int i = TX; i < 256; i += 32) copy16(&tile[i / 8][i % 8 ^ i / 8 % 8], &words[i]); // quiet: bank-conflict
  commitCopies();
  waitCopies<0>();
  __syncthreads();
  words[TX] = loadMatrices(&tile[TX][TX % 8]); // quiet: bank-conflict
}

// As four floats, these would conflict four ways.
__global__ void quadsThroughCasts(float* v) {
  __shared__ __align__(16) float tile[128];
  FLOAT4(tile[4 * TX]) = FLOAT4(v[4 * TX]); // quiet: bank-conflict
  __syncthreads();
  FLOAT4(v[4 * TX]) = FLOAT4(tile[4 * (31 - TX)]); // quiet: bank-conflict
}

__global__ void quadsDownAColumn(float* v) {
  __shared__ __align__(16) float tile[32][32];
  for (int k = 0; k < 8; ++k) FLOAT4(tile[TX][4 * k]) = FLOAT4(v[k * 128 + 4 * TX]); // expect: warning bank-conflict "32 wavefronts per request; 4 is possible"
  __syncthreads();
  v[TX] = tile[0][TX];
}

void launch(uint4* words, float* v) {
  plainRows<<<1, 32>>>(words);
  paddedRows<<<1, 32>>>(words);
  swizzledRows<<<1, 32>>>(words);
  halfASwizzle<<<1, 32>>>(words);
  oneMatrix<<<1, 32>>>(words);
  storedPlain<<<1, 32>>>(words);
  storedSwizzled<<<1, 32>>>(words);
  copiedDownColumns<<<1, 32>>>(words);
  copiedSwizzled<<<1, 32>>>(words);
  quadsThroughCasts<<<1, 32>>>(v);
  quadsDownAColumn<<<1, 32>>>(v);
}
