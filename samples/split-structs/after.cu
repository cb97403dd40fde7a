// Moves particles for many steps, each of which needs two of their eight fields.
struct ParticleArrays {
  float *x, *y, *z, *vx, *vy, *vz, *mass, *charge;
};

__global__ void start(ParticleArrays p, const float* x, const float* vx, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  p.x[i] = x[i];
  p.vx[i] = vx[i];
}

__global__ void drift(ParticleArrays p, float* trace, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  p.x[i] += p.vx[i] * dt;
  trace[i] = p.x[i];
}

void launch(const float* x, const float* vx, float* trace, int n) {
  ParticleArrays p;
  cudaMalloc(&p.x, n * sizeof(float));
  cudaMalloc(&p.y, n * sizeof(float));
  cudaMalloc(&p.z, n * sizeof(float));
  cudaMalloc(&p.vx, n * sizeof(float));
  cudaMalloc(&p.vy, n * sizeof(float));
  cudaMalloc(&p.vz, n * sizeof(float));
  cudaMalloc(&p.mass, n * sizeof(float));
  cudaMalloc(&p.charge, n * sizeof(float));
  start<<<(n + 255) / 256, 256>>>(p, x, vx, n);
  for (int step = 0; step < 256; step++)
    drift<<<(n + 255) / 256, 256>>>(p, trace, 1.0f / 256, n);
  cudaFree(p.x);
  cudaFree(p.y);
  cudaFree(p.z);
  cudaFree(p.vx);
  cudaFree(p.vy);
  cudaFree(p.vz);
  cudaFree(p.mass);
  cudaFree(p.charge);
}
