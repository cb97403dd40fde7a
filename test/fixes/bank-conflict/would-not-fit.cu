__global__ void flip(const float* in, float* out) {
  __shared__ float tile[384][32];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

void launch(const float* in, float* out) { flip<<<1, dim3(32, 32)>>>(in, out); }
