__global__ void count(int* total) { *total += 1; }

void runCount(int* total) { count<<<64, 256>>>(total); }

__global__ void excused(int* total) { *total += 2; } // NOLINT(cudalint-data-race)

void runExcused(int* total) { excused<<<64, 256>>>(total); }

__global__ void reverse(float* v) {
  __shared__ float tile[256];
  float value = 0.0f;
  if (threadIdx.x < 200) {
    tile[threadIdx.x] = v[threadIdx.x];
    __syncthreads();
    value = tile[199 - threadIdx.x];
  }
  v[threadIdx.x] = value;
}

void runReverse(float* v) { reverse<<<1, 256>>>(v); }

__global__ void sum(const float* v, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = v[i];
  for (int d = 16; d > 0; d /= 2) x += __shfl_down_sync(0xffffffff, x, d);
  if (threadIdx.x % 32 == 0) atomicAdd(total, x);
}

void runSum(const float* v, float* total) { sum<<<4, 256>>>(v, total, 1000); }

__global__ void broken(float* v) { v[threadIdx.x] = undeclared(v); }
