// The last warp writes its padding and leaves; a barrier does not wait for threads that have exited.
__global__ void reverseAndPad(const float* in, float* out) {
  __shared__ float row[96];
  const int t = threadIdx.x;
  if (t >= 96) {
    out[t] = 0;
    return;
  }
  row[t] = in[t];
  __syncthreads();
  out[t] = row[95 - t];
}

void run(const float* in, float* out) { reverseAndPad<<<1, 128>>>(in, out); }
