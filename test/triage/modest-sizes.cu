// Its launch is in another file. No tensor there has 2^31 elements, however far apart the strides are tried.
__global__ void gatherLine(const float* in, float* out, int n, int batch, int channel, int channels,
                           int height, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[((batch * channels + channel) * height + i) * width];
}
