// Each launch takes one piece of the signal, and is told how much of the whole is left.
__global__ void amplify(float* samples, float gain, int left) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < left) samples[i] *= gain;
}

void fadeIn(float* samples) {
  amplify<<<4, 256>>>(samples + 1024, 0.5f, 4000 - 1024);
  amplify<<<8, 256>>>(samples + 2048, 0.8f, 4000 - 2048);
}
