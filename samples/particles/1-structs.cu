// One step of free fall. It needs two fields of eight, but whole particles cross the bus.
struct Particle {
  float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void fall(Particle* particles, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  particles[i].vz -= 9.81f * dt;
  particles[i].z += particles[i].vz * dt;
}

void launch(Particle* particles, float dt, int n) {
  fall<<<(n + 255) / 256, 256>>>(particles, dt, n);
}
