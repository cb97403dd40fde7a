__global__ void reverse(float* v) {
  __shared__ float copy[64];
  if (threadIdx.x < 64) {
    copy[threadIdx.x] = v[threadIdx.x];
    v[threadIdx.x] = copy[63 - threadIdx.x];
  }
}

void launch(float* v) { reverse<<<1, 128>>>(v); }
