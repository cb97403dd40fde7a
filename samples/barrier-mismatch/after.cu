// Reverses each run of 128 values. A block has two teams, each with a barrier of its own.
#include <cassert>

__global__ void mirror(const float* in, float* out) {
  __shared__ float runs[2][128];
  int team = threadIdx.x / 128, member = threadIdx.x % 128;
  int i = blockIdx.x * 256 + threadIdx.x;
  runs[team][member] = in[i];
  asm volatile("bar.sync %0, 128;" ::"r"(team + 1) : "memory");
  out[i] = runs[team][127 - member];
}

void launch(const float* in, float* out, int runs) {
  assert(runs % 2 == 0);
  mirror<<<runs / 2, 256>>>(in, out);
}
