// With an array for each field, only the two that are needed move.
__global__ void fall(float* z, float* vz, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  vz[i] -= 9.81f * dt;
  z[i] += vz[i] * dt;
}

void launch(float* z, float* vz, float dt, int n) {
  fall<<<(n + 255) / 256, 256>>>(z, vz, dt, n);
}
