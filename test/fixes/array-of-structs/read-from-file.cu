#include <cstdio>

struct Item {
  float price, cost, tax, weight;
};

__global__ void markUp(Item* items, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) items[i].price *= 2;
}

int main() {
  int n = 1 << 22;
  Item* host = new Item[n];
  Item* items;
  fread(host, sizeof(Item), n, stdin);
  cudaMalloc(&items, n * sizeof(Item));
  cudaMemcpy(items, host, n * sizeof(Item), cudaMemcpyHostToDevice);
  markUp<<<n / 256, 256>>>(items, n);
  cudaFree(items);
  delete[] host;
}
