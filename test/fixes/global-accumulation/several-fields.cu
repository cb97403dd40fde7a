struct Force { float x, y, z, w; };

__global__ void pull(const float* mass, Force* force, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int j = 0; j < n; j++) {
    force[i].x += mass[j];
    force[i].y -= mass[j] * force[i].x;
  }
}

void launch(const float* mass, Force* force, int n) { pull<<<(n + 255) / 256, 256>>>(mass, force, n); }
