#include <cstdio>
#include <vector>

typedef struct {
  int id;
  float price, cost, tax;
} Item;

__global__ void markUp(Item* items, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) items[i].price *= 2;
}

int main() {
  int n = 1 << 22;
  std::vector<Item> stock(n);
  for (int i = 0; i < n; i++) stock[i] = {i, 1.5f, 1.0f, 0.25f};
  Item* items;
  cudaMalloc(&items, sizeof(Item) * n);
  cudaMemcpy(items, stock.data(), sizeof(Item) * n, cudaMemcpyHostToDevice);
  markUp<<<(n + 255) / 256, 256>>>(items, n);
  cudaMemcpy(stock.data(), items, sizeof(Item) * n, cudaMemcpyDeviceToHost);
  printf("%f in %zu bytes\n", stock[3].price, sizeof(Item));
  cudaFree(items);
}
