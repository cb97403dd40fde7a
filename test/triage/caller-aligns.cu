// The pitch comes from cudaMallocPitch, somewhere out of sight.
__global__ void firstQuads(const float* rows, int pitch, float4* out) {
  out[threadIdx.x] = *reinterpret_cast<const float4*>(rows + threadIdx.x * pitch);
}

void launch(const float* rows, int pitch, float4* out) { firstQuads<<<1, 32>>>(rows, pitch, out); }
