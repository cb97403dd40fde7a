// The host picks the block as the device's compiler picks the tile.
#if __CUDA_ARCH__ >= 900
constexpr int kTile = 256;
#else
constexpr int kTile = 128;
#endif

bool isHopper();

__global__ void reverse(float* x) {
  __shared__ float tile[kTile];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[kTile - 1 - threadIdx.x];
}

void run(float* x) { reverse<<<1, isHopper() ? 256 : 128>>>(x); }
