#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void __cluster_dims__(2) clusterExchange(const float* in, float* out) {
  __shared__ float box[128];
  const cg::cluster_group cluster = cg::this_cluster();
  const float* other = cluster.map_shared_rank(box, cluster.block_rank() ^ 1);
  const int t = threadIdx.x;
  for (int k = 0; k < 100; ++k) {
    const int cell = (k * gridDim.x + blockIdx.x) * 128 + t;
    box[t] = in[cell];
    cluster.sync();
    out[cell] = other[t];
    cluster.sync();
  }
}

void launch(const float* in, float* out) { clusterExchange<<<4, 128>>>(in, out); }
