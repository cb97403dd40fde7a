__global__ void used(float* v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

__global__ void spare(float* v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 1; } // quiet: missing-bounds-check

void launch(float* v, int n) { used<<<n / 256, 256>>>(v); }
