#include <cstdint>

__global__ void touch(float* x) { x[threadIdx.x] = 0; }

void constantSize() {
  const int side = 50000;
  int rows = side;
  float* m;
  cudaMalloc(&m, rows * side * sizeof(float)); // expect: error index-overflow "it comes to 2500000000"
}

void fittingSize() {
  int rows = 40000;
  float* m;
  cudaMalloc(&m, rows * 40000 * sizeof(float)); // quiet: index-overflow
}

void narrowedBytes(float* m, int64_t rows, int64_t columns) {
  const int bytes = rows * columns * 4; // expect: warning index-overflow "passes 2 GiB"
  cudaMemset(m, 0, bytes);
}

void sizedInWide(int layers, int tokens, int width) {
  float* all;
  cudaMalloc(&all, size_t(layers) * tokens * width * sizeof(float));
  for (int l = 0; l < layers; ++l)
    touch<<<1, 32>>>(all + l * tokens * width); // expect: warning index-overflow "2^31 elements, 8 GiB"
}

// `sizeof` widens the first product by chance, and shows no intent.
void widenedByChance(int rows, int columns) {
  float* m;
  cudaMalloc(&m, sizeof(float) * rows * columns);
  cudaMemset(m, 0, rows * columns * sizeof(float)); // quiet: index-overflow
}

void hashed(float* table, int64_t key, int64_t salt) {
  const int slot = unsigned(key * salt) % 64; // quiet: index-overflow
  touch<<<1, 32>>>(table + slot);
}
