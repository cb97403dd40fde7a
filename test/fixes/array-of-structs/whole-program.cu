#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)

struct Particle {
  float x, y, z;    // position
  float vx, vy, vz; // velocity
  double mass;
};

__global__ void drift(Particle* __restrict__ p, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i].x += p[i].vx * dt;
}

__global__ void weigh(const Particle* p, double* energy, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) energy[i] = p[i].mass * p[i].vx * p[i].vx / 2;
}

void fill(Particle* particles, int n) {
  for (int i = 0; i < n; i++) {
    particles[i].x = i;
    particles[i].vx = 1;
    particles[i].mass = 2;
  }
}

int main() {
  const int n = 1 << 22;
  size_t bytes = n * sizeof(Particle);
  Particle* host = (Particle*)malloc(bytes);
  Particle* device = nullptr;
  double* energy;
  fill(host, n);
  CHECK(cudaMalloc((void**)&device, bytes));
  CHECK(cudaMalloc(&energy, n * sizeof(double)));
  CHECK(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
  drift<<<n / 256, 256>>>(device, 0.5f, n);
  weigh<<<n / 256, 256>>>(device, energy, n);
  CHECK(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
  printf("%f\n", host[7].x);
  cudaFree(energy);
  cudaFree(device);
  free(host);
}
