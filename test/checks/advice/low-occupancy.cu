// args: --arch sm_86
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

// A static tile of any size.
template <int Words>
__global__ void viaStatic(float* v) {
  __shared__ float s[Words];
  s[threadIdx.x] = v[INDEX];
  __syncthreads();
  v[INDEX] = s[blockDim.x - 1 - threadIdx.x];
}

// A dynamic tile.
__global__ void viaDynamic(float* v) {
  extern __shared__ float s[];
  s[threadIdx.x] = v[INDEX];
  __syncthreads();
  v[INDEX] = s[blockDim.x - 1 - threadIdx.x];
}

void launch(float* v, int blocks, int threads, size_t bytes) {
  viaStatic<12000><<<blocks, 128>>>(v);        // expect: advice low-occupancy "of shared memory per block"
  viaDynamic<<<4096, 64, 32 << 10>>>(v);       // expect: advice low-occupancy "3 blocks per SM"
  viaStatic<1024><<<blocks, 1024>>>(v);        // expect: advice low-occupancy "1 block per SM"
  cudaFuncSetAttribute(viaDynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 90 << 10);
  viaDynamic<<<blocks, 512, 90 << 10>>>(v);    // expect: advice low-occupancy "fills 33"
  viaStatic<256><<<blocks, 256>>>(v);
  viaStatic<12000><<<blocks, 512>>>(v);
  viaStatic<12000><<<4, 128>>>(v);
  viaDynamic<<<blocks, threads, bytes>>>(v);
}
