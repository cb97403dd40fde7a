__global__ void clear(float* v) { v[threadIdx.x] = 0; }

void forgets(float* v, float* host, cudaStream_t stream) {
  clear<<<1, 32>>>(v);                                   // expect: advice default-stream "pass it 'stream'"
  clear<<<1, 32, 0, 0>>>(v);                             // expect: advice default-stream
  cudaMemset(v, 0, 128);                                 // expect: advice default-stream "use cudaMemsetAsync"
  cudaMemcpyAsync(host, v, 128, cudaMemcpyDeviceToHost); // expect: advice default-stream
  clear<<<1, 32, 0, stream>>>(v);                        // quiet: default-stream
  cudaMemcpy(host, v, 128, cudaMemcpyDeviceToHost);      // quiet: default-stream
}

static void passesOn(float* v, cudaStream_t stream) { clear<<<1, 32, 0, stream>>>(v); } // quiet: default-stream
void hasNone(float* v) {
  passesOn(v, nullptr);
  clear<<<1, 32>>>(v); // quiet: default-stream
}

namespace at {
struct Tensor { float* data; };
}
void op(const at::Tensor& tensor) {
  [&] { clear<<<1, 32>>>(tensor.data); }(); // expect: advice default-stream "getCurrentCUDAStream"
}
