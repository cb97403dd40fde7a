#include <cassert>

// Its launch is in another file, and its assertion says that the blocks divide the data.
__global__ void negate(float* x, int n) {
  assert(n % blockDim.x == 0);
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = -x[i] / n;
}
