// args: --arch sm_90a
#include "../../data/pipelines/ptx.cuh"

#include <cuda_fp16.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

#define TX threadIdx.x

using Sum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__global__ void storesIntoTiles(float* out) {
  __shared__ __align__(32) float exact[16 * 16], padded[15 * 24 + 16], low[15 * 16], narrow[16 * 16];
  Sum sum;
  wmma::fill_fragment(sum, 1);
  wmma::store_matrix_sync(exact, sum, 16, wmma::mem_row_major);  // quiet: out-of-bounds
  wmma::store_matrix_sync(padded, sum, 24, wmma::mem_col_major); // quiet: out-of-bounds
  wmma::store_matrix_sync(low, sum, 16, wmma::mem_row_major);    // expect: error out-of-bounds "'low'"
  wmma::store_matrix_sync(narrow, sum, 24, wmma::mem_row_major); // expect: error out-of-bounds "'narrow'"
  __syncthreads();
  out[TX] = exact[TX] + padded[TX] + low[TX] + narrow[TX];
}

// 32 rows of 16, with a pitch of 32, take twice the room of 16 columns of 32.
__global__ void layoutDecides(const half* byColumns, const half* byRows, float* out) {
  wmma::fragment<wmma::matrix_a, 32, 8, 16, half, wmma::col_major> columns;
  wmma::fragment<wmma::matrix_a, 32, 8, 16, half, wmma::row_major> rows;
  wmma::load_matrix_sync(columns, byColumns, 32); // quiet: out-of-bounds
  wmma::load_matrix_sync(rows, byRows, 32);       // expect: error out-of-bounds
  out[TX] = __half2float(columns.x[0]) + __half2float(rows.x[0]);
}

__global__ void wholeTiles(float* matrix) {
  Sum sum;
  wmma::fill_fragment(sum, 0);
  wmma::store_matrix_sync(matrix + blockIdx.x * 16 * 16, sum, 16, wmma::mem_row_major); // quiet: out-of-bounds
}

__global__ void raggedTiles(float* matrix) {
  Sum sum;
  wmma::fill_fragment(sum, 0);
  wmma::store_matrix_sync(matrix + blockIdx.x * 16 * 16, sum, 16, wmma::mem_row_major); // expect: error out-of-bounds
}

__global__ void rowsOfMatrices(uint4* words) {
  __shared__ __align__(16) half tall[32 * 8], low[24 * 8];
  storeMatrices(&tall[TX * 8], words[TX]); // quiet: out-of-bounds
  if (TX < 24) reinterpret_cast<uint4*>(low)[TX] = words[TX];
  __syncthreads();
  words[TX] = loadMatrices(&tall[TX * 8]);     // quiet: out-of-bounds
  words[TX + 32] = loadMatrices(&low[TX * 8]); // expect: error out-of-bounds "low has 192 elements"
}

// Only the first eight lanes give an address for one matrix.
__global__ void oneMatrix(uint4* words) {
  __shared__ uint4 tile[8];
  if (TX < 8) tile[TX] = words[TX];
  __syncthreads();
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" // quiet: out-of-bounds
               : "=r"(words[TX].x)
               : "r"(sharedAddress(tile) + TX * 16));
}

__global__ void bulkLoads(const float* large, const float* small, float* out) {
  __shared__ __align__(16) float exact[64], low[60], other[64];
  __shared__ uint64_t full;
  if (TX == 0) {
    initBarrier(&full, 1);
    arriveExpecting(&full, 3 * 256);
    loadBulk(exact, large, 256, &full); // quiet: out-of-bounds
    loadBulk(low, large, 256, &full);   // expect: error out-of-bounds "'low'"
    loadBulk(other, small, 256, &full); // expect: error out-of-bounds
  }
  __syncthreads();
  waitPhase(&full, 0);
  out[TX] = exact[TX] + low[TX] + other[TX];
}

// What a box has outside the matrix is filled with zeros.
__global__ void boxes(const __grid_constant__ CUtensorMap map, float* out) {
  __shared__ __align__(1024) half exact[8 * 64], low[4 * 64];
  __shared__ uint64_t full;
  if (TX == 0) {
    initBarrier(&full, 1);
    arriveExpecting(&full, 2 * 1024);
    loadBox(exact, &map, 0, 4092, &full); // quiet: out-of-bounds
    loadBox(low, &map, 0, 0, &full);      // expect: error out-of-bounds "'low'"
  }
  __syncthreads();
  waitPhase(&full, 0);
  out[TX] = __half2float(exact[TX]) + __half2float(low[TX]);
}

// A source size of 0 reads nothing.
__global__ void zeroFill(const float* small, float* out) {
  __shared__ float4 tile[32];
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;\ncp.async.wait_all;" // quiet: out-of-bounds
               :
               : "r"(sharedAddress(&tile[TX])), "l"(small + 4 * TX), "r"(TX < 15 ? 16 : 0)
               : "memory");
  out[TX] = tile[TX].x;
}

void launchOnBuffers(half* matrix, float* out) {
  half* halves;
  float *large, *small;
  cudaMalloc(&halves, 32 * 16 * sizeof(half));
  cudaMalloc(&large, 40 * 16 * sizeof(float));
  cudaMalloc(&small, 60 * sizeof(float));
  layoutDecides<<<1, 32>>>(halves, halves, out);
  wholeTiles<<<2, 32>>>(large);
  raggedTiles<<<3, 32>>>(large);
  bulkLoads<<<1, 32>>>(large, small, out);
  CUtensorMap map;
  describe(&map, matrix, 8);
  boxes<<<1, 32>>>(map, out);
  zeroFill<<<1, 32>>>(small, out);
}

void launch(float* out, uint4* words) {
  storesIntoTiles<<<1, 32>>>(out);
  rowsOfMatrices<<<1, 32>>>(words);
  oneMatrix<<<1, 32>>>(words);
}
