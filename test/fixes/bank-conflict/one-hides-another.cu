// The conflict on 'weights' matters only once that on 'values' is gone.
__global__ void weigh(const float* in, float* out) {
  __shared__ float values[32][32];
  __shared__ float weights[32][32];
  const int col = threadIdx.x, row = threadIdx.y, cell = (blockIdx.x * 32 + row) * 32 + col;
  values[row][col] = in[cell];
  weights[row][col] = 1.0f / in[cell];
  __syncthreads();
  float total = 0.0f;
  for (int step = 0; step < 128; ++step) total = total * 0.25f + values[col][step * 3 % 32];
  for (int step = 0; step < 32; step += 4) total *= weights[col][step];
  out[cell] = total;
}
void launch(const float* in, float* out) { weigh<<<512, dim3(32, 32)>>>(in, out); }
