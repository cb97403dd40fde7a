#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

struct Image {
  const float* pixels;
  int width, height;
  __device__ float clamped(int x, int y) const {
    const int row = min(max(y, 0), height - 1);
    return pixels[row * width + min(max(x, 0), width - 1)]; // expect: advice prefer-shared-tile
  }
};

// A plain matrix product.
template <typename T>
__global__ void product(const T* a, const T* b, T* c, int n) {
  if (X >= n || Y >= n) return;
  T sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[Y * n + k] * b[k * n + X]; // expect: advice prefer-shared-tile "about 16 times"
  c[Y * n + X] = sum;
}

// A wide window through an accessor.
__global__ void blur(Image in, float* out) {
  float sum = 0;
  for (int dy = -4; dy <= 4; ++dy)
    for (int dx = -4; dx <= 4; ++dx) sum += in.clamped(X + dx, Y + dy);
  out[Y * in.width + X] = sum;
}

// Every thread reads every body.
__global__ void attract(const float4* bodies, float* forces, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j) {
    float4 other = bodies[j]; // expect: advice prefer-shared-tile
    sum += other.w / (other.x + other.y + other.z - X);
  }
  forces[X] = sum;
}

// A 3 x 3 window is slower with a tile.
__global__ void sharpen(const float* in, float* out, int width) {
  float sum = 0;
  for (int dy = 0; dy < 3; ++dy)
    for (int dx = 0; dx < 3; ++dx) sum += in[(Y + dy) * (width + 2) + X + dx];
  out[Y * width + X] = sum;
}

// Already tiled.
__global__ void tiled(const float* a, float* c, int n) {
  __shared__ float tile[16][16];
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    tile[threadIdx.y][threadIdx.x] = a[Y * n + t + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += tile[threadIdx.y][k];
    __syncthreads();
  }
  c[Y * n + X] = sum;
}

// Each element is read once.
__global__ void columnSums(const float* m, float* sums, int n) {
  float sum = 0;
  for (int r = 0; r < n; ++r) sum += m[r * n + X];
  sums[X] = sum;
}

// One scalar, and one bias for each row.
__global__ void shift(float* m, const float* gain, const float* bias, int n) {
  for (int c = threadIdx.x; c < n; c += blockDim.x) m[blockIdx.x * n + c] = *gain * c + bias[blockIdx.x];
}

void launch(float* a, float* b, float* c, float4* bodies, int n) {
  const dim3 grid(64, 64), block(16, 16);
  product<<<dim3((n + 15) / 16, (n + 15) / 16), block>>>(a, b, c, n);
  blur<<<grid, block>>>({a, 1024, 1024}, b);
  attract<<<n / 256, 256>>>(bodies, a, n);
  sharpen<<<grid, block>>>(a, b, 1024);
  tiled<<<grid, block>>>(a, c, 1024);
  columnSums<<<n / 256, 256>>>(a, b, n);
  shift<<<n, 256>>>(a, b, c, n);
}
