// There are five kinds of atom, which only the data says.
__constant__ float kMasses[5];

__global__ void weigh(const unsigned char* kinds, float* masses) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  masses[i] = kMasses[kinds[i]];
}

void run(const unsigned char* kinds, float* masses) { weigh<<<4, 128>>>(kinds, masses); }
