__global__ void shrink(float* v) { v[threadIdx.x] = v[threadIdx.x] * 1e-50; }
