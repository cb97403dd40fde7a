// args: --select correctness

__global__ void sumOfHalf(const float* in, float* out) {
  if (threadIdx.x >= 16) {
    out[threadIdx.x] = 0;
  } else {
    float sum = in[threadIdx.x];
    sum += __shfl_xor_sync(0xffffffff, sum, 1); // expect: error warp-mask
    sum += __shfl_xor_sync(0xffffffff, sum, 2);
    sum += __shfl_xor_sync(0xffffffff, sum, 4);
    out[threadIdx.x] = sum;
  }
  __syncthreads();
}

void run(const float* in, float* out) { sumOfHalf<<<1, 32>>>(in, out); }
