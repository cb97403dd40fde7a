// Fields that are always used together may share a small struct: x is the height, and y the speed.
__global__ void fall(float2* vertical, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float2 state = vertical[i];
  state.y -= 9.81f * dt;
  state.x += state.y * dt;
  vertical[i] = state;
}

void launch(float2* vertical, float dt, int n) {
  fall<<<(n + 255) / 256, 256>>>(vertical, dt, n);
}
