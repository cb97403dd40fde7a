#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

// Rows of 1001 floats.
__global__ void odd(float* m, int width, int height) {
  if (X < width && Y < height) m[Y * width + X] = 0; // expect: advice unaligned-pitch "4004 bytes apart"
}

// Rows of bytes, whose width is in the type.
__global__ void typed(unsigned char (*m)[1000]) {
  if (X < 1000) m[Y][X] = 0; // expect: advice unaligned-pitch "1000 bytes apart"
}

// The width is fixed, and the height open.
__global__ void openHeight(float* m, int height) {
  if (X < 333 && Y < height) m[Y * 333 + X] = 0; // expect: advice unaligned-pitch
}

// Whole sectors, or a width that is open.
__global__ void even(float* m, int width, int height) {
  if (X < width && Y < height) m[Y * width + X] = 0;
}

// Rows from cudaMallocPitch.
__global__ void pitched(char* base, size_t pitch, int width) {
  if (X < width) reinterpret_cast<float*>(base + Y * pitch)[X] = 0;
}

// One line has no rows.
__global__ void line(float* v, int n) {
  if (X < n) v[X + 1] = 0;
}

void launch(float* m, unsigned char (*bytes)[1000], double* d, int width, int height) {
  const dim3 block(32, 8);
  odd<<<dim3(32, 125), block>>>(m, 1001, 1000);
  typed<<<dim3(32, 125), block>>>(bytes);
  openHeight<<<dim3(11, (height + 7) / 8), block>>>(m, height);
  even<<<dim3(32, 125), block>>>(m, 1000, 1000);
  even<<<dim3((width + 31) / 32, (height + 7) / 8), block>>>(m, width, height);
  char* base;
  size_t pitch;
  cudaMallocPitch(&base, &pitch, 1001 * sizeof(float), 1000);
  pitched<<<dim3(32, 125), block>>>(base, pitch, 1001);
  line<<<1001, 250>>>(m, 250250);
}
