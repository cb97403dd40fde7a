__global__ void smooth(const float* in, float* out, int n) {
  __shared__ float window[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  window[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = window[threadIdx.x] + window[threadIdx.x ^ 1];
}

void launch(const float* in, float* out, int n) { smooth<<<(n + 255) / 256, 256>>>(in, out, n); }
