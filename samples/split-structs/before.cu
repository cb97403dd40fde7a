// Moves particles for many steps, each of which needs two of their eight fields.
struct Particle {
  float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void start(Particle* p, const float* x, const float* vx, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  p[i].x = x[i];
  p[i].vx = vx[i];
}

__global__ void drift(Particle* p, float* trace, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  p[i].x += p[i].vx * dt;
  trace[i] = p[i].x;
}

void launch(const float* x, const float* vx, float* trace, int n) {
  Particle* p;
  cudaMalloc(&p, n * sizeof(Particle));
  start<<<(n + 255) / 256, 256>>>(p, x, vx, n);
  for (int step = 0; step < 256; step++)
    drift<<<(n + 255) / 256, 256>>>(p, trace, 1.0f / 256, n);
  cudaFree(p);
}
