#include "transpose.cuh"

void runTranspose(float* out, const float* in) { transpose<<<1, dim3(TILE, TILE)>>>(out, in); }

__global__ void columns(float* m, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && col < n) m[row * n + col] *= 2.0f;
}

void runColumns(float* m) { columns<<<dim3(128, 128), dim3(16, 16)>>>(m, 2048); }

struct Particle {
  float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void drift(Particle* p, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i].x += p[i].vx * dt;
}

void runDrift(Particle* p, int n) { drift<<<(n + 255) / 256, 256>>>(p, 0.1f, n); }

__global__ void total(const float* v, float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(sum, v[i]);
}

void runTotal(const float* v, float* sum, int n) { total<<<(n + 255) / 256, 256>>>(v, sum, n); }

__constant__ float gain[256];

__global__ void amplify(float* v) { v[blockIdx.x * 256 + threadIdx.x] *= gain[threadIdx.x]; }

void runAmplify(float* v) { amplify<<<4096, 256>>>(v); }

__global__ void halve(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = v[i] * 0.3;
}

void runHalve(float* v, int n) { halve<<<(n + 99) / 100, 100>>>(v, n); }

__global__ void unlaunched_fill(float* v) {
  v[(blockIdx.y * 8 + threadIdx.y) * 128 + blockIdx.x * 32 + threadIdx.x] = 1.0f;
}

__global__ void gather(float* out, const float* in, const int* keys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[keys[i]];
}

void runGather(float* out, const float* in, const int* keys) { gather<<<1024, 256>>>(out, in, keys); }
