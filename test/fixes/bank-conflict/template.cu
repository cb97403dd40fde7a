template <typename T, int N>
__global__ void flip(const float* in, float* out) {
  __shared__ T tile[N][N];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

void launch(const float* in, float* out) { flip<float, 32><<<1, dim3(32, 32)>>>(in, out); }
