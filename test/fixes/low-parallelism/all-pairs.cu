__global__ void attract(const float* x, float* force, int targets, int sources) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= targets) return;
  float sum = 0.f;
  for (int j = 0; j < sources; j++)
    sum = sum + (x[j] - x[i]) * (x[j] - x[i]);
  force[i] += sum;
}

void launch(const float* x, float* force) { attract<<<4, 256>>>(x, force, 1000, 8000); }
