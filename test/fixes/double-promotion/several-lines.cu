__global__ void shade(float* v) {
  float x = v[threadIdx.x];
  x = x * 0.5 + 1.;
  v[threadIdx.x] = fmax(x, 0.0);
}
