// args: --arch sm_90a
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

#define CELL ((blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x)

__global__ void __cluster_dims__(4) inFours(int* out) { out[CELL] = 1; }
__global__ void __cluster_dims__(2, 2) inSquares(int* out) { out[CELL] = 1; }
__global__ void __cluster_dims__(8, 4) inThirtyTwos(int* out) { out[CELL] = 1; }
__global__ void plain(int* out) { out[CELL] = 1; }

void wholeClusters(int* out) { inFours<<<8, 64>>>(out); } // quiet: invalid-launch
void partOfACluster(int* out) { inFours<<<6, 64>>>(out); } // expect: error invalid-launch "do not divide the grid"
void wholeSquares(int* out) { inSquares<<<dim3(4, 2), 64>>>(out); } // quiet: invalid-launch
void oneRow(int* out) { inSquares<<<8, 64>>>(out); } // expect: error invalid-launch "do not divide the grid"
void roundedUp(int* out, int n) { inFours<<<(n + 3) / 4 * 4, 64>>>(out); } // quiet: invalid-launch
void callersGrid(int* out, int blocks) { inFours<<<blocks, 64>>>(out); } // quiet: invalid-launch
void tooLarge(int* out) { inThirtyTwos<<<dim3(8, 4), 64>>>(out); } // expect: error invalid-launch "has 32 blocks"

#define CONFIGURE(blocks, cluster)                                                                           \
  cudaLaunchAttribute attribute;                                                                             \
  attribute.id = cudaLaunchAttributeClusterDimension;                                                        \
  attribute.val.clusterDim.x = cluster;                                                                      \
  attribute.val.clusterDim.y = 1;                                                                            \
  attribute.val.clusterDim.z = 1;                                                                            \
  cudaLaunchConfig_t config = {};                                                                            \
  config.gridDim = blocks;                                                                                   \
  config.blockDim = 64;                                                                                      \
  config.attrs = &attribute;                                                                                 \
  config.numAttrs = 1

void byAttribute(int* out) {
  CONFIGURE(9, 3);
  cudaLaunchKernelEx(&config, plain, out); // quiet: invalid-launch
}

void attributeDoesNotDivide(int* out) {
  CONFIGURE(9, 2);
  cudaLaunchKernelEx(&config, plain, out); // expect: error invalid-launch "do not divide the grid"
}

void attributeNotCounted(int* out) {
  CONFIGURE(9, 2);
  config.numAttrs = 0;
  cudaLaunchKernelEx(&config, plain, out); // quiet: invalid-launch
}

void attributeTooLarge(int* out) {
  CONFIGURE(64, 32);
  cudaLaunchKernelEx(&config, plain, out); // expect: error invalid-launch "has 32 blocks"
}

void sixteenWithLeave(int* out) {
  CONFIGURE(32, 16);
  cudaFuncSetAttribute(plain, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  cudaLaunchKernelEx(&config, plain, out); // quiet: invalid-launch
}

void secondOfTwoAttributes(int* out) {
  cudaLaunchAttribute attributes[2];
  attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attributes[0].val.programmaticStreamSerializationAllowed = 1;
  attributes[1].id = cudaLaunchAttributeClusterDimension;
  attributes[1].val.clusterDim = {4, 1, 1};
  cudaLaunchConfig_t config = {dim3(10), dim3(64), 0, nullptr, attributes, 2};
  cudaLaunchKernelEx(&config, plain, out); // expect: error invalid-launch "do not divide the grid"
}

__global__ void twoSteps(int* out, bool meets) {
  out[CELL] = 1;
  if (meets) cg::this_grid().sync();
  out[CELL] += 1;
}

void notCooperative(int* out) { twoSteps<<<4, 64>>>(out, true); } // expect: error invalid-launch "cudaLaunchCooperativeKernel"
void barrierNotReached(int* out) { twoSteps<<<4, 64>>>(out, false); } // quiet: invalid-launch

void cooperative(int* out) {
  bool meets = true;
  void* args[] = {&out, &meets};
  cudaLaunchCooperativeKernel((void*)twoSteps, 4, 64, args); // quiet: invalid-launch
}

void cooperativeByAttribute(int* out) {
  CONFIGURE(4, 1);
  attribute.id = cudaLaunchAttributeCooperative;
  attribute.val.cooperative = 1;
  cudaLaunchKernelEx(&config, twoSteps, out, true); // quiet: invalid-launch
}

void clusterIsNotCooperative(int* out) {
  CONFIGURE(4, 2);
  cudaLaunchKernelEx(&config, twoSteps, out, true); // expect: error invalid-launch "grid barrier"
}
