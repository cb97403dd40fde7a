// Copies in two dimensions.
constexpr auto kUp = cudaMemcpyHostToDevice;

void rows(const float* host) {
  constexpr int width = 100, height = 60;
  constexpr size_t row = width * sizeof(float);
  float* image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, row, height);
  cudaMemcpy2D(image, pitch, host, row, row, height, kUp);     // quiet: copy-size
  cudaMemcpy2D(image, pitch, host, row, row / 2, height, kUp); // quiet: copy-size
  cudaMemcpy2D(image, pitch, host, row, width, height, kUp);   // expect: warning copy-size "of each row"
  cudaMemcpy2D(image, pitch, host, row, row, height + 1, kUp); // expect: error copy-size "passes the end"
  cudaMemset2D(image + pitch, pitch, 0, row, height - 1);      // expect: error copy-size "passes the end"
  cudaMemset2D((char*)image + pitch, pitch, 0, row, height - 1); // quiet: copy-size
}
