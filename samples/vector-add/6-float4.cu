// Four elements in each access. The arrays must be aligned to 16 bytes.
__global__ void add(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 4) {
    float4 a = reinterpret_cast<const float4*>(x)[i];
    float4 b = reinterpret_cast<float4*>(y)[i];
    reinterpret_cast<float4*>(y)[i] = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
  }
  if (i < n % 4) y[n - 1 - i] += x[n - 1 - i];
}

void launch(const float* x, float* y, int n) {
  add<<<(n + 1023) / 1024, 256>>>(x, y, n);
}
