#include <stdlib.h>

#define CHECK(call) do { if ((call) != cudaSuccess) abort(); } while (0)

static void require(cudaError_t error) {
  if (error) abort();
}
static void requireLaunched() { require(cudaPeekAtLastError()); }

// Something to launch.
__global__ void clear(float* v) { v[threadIdx.x] = 0; }

// Results are thrown away.
void careless(float* v, float* host) {
  cudaSetDevice(0); // expect: advice unchecked-error "cudaSetDevice"
  [&] { cudaMemcpy(host, v, 4, cudaMemcpyDeviceToHost); }(); // expect: advice unchecked-error
}

// The same in bodies without braces.
void unbraced(float* v, bool waits) {
  for (int i = 0; i < 2; ++i) cudaMemset(v + i, 0, 4);   // expect: advice unchecked-error
  clear<<<1, 32>>>(v);                                   // expect: advice unchecked-error "this launch"
  if (waits) cudaDeviceSynchronize();                    // expect: advice unchecked-error
}

// The check comes before the launch.
void tooEarly(float* v) {
  CHECK(cudaGetLastError());
  clear<<<1, 32>>>(v); // expect: advice unchecked-error
}

// The error is fetched and dropped.
void dropped(float* v) {
  clear<<<1, 32>>>(v); // expect: advice unchecked-error
  cudaGetLastError();
}

// A macro, a helper and a variable look.
void careful(float* v) {
  CHECK(cudaSetDevice(0));
  require(cudaMemset(v, 0, 4));
  cudaError_t error = cudaMemset(v, 1, 4);
  if (error != cudaSuccess) return;
  clear<<<1, 32>>>(v);
  requireLaunched();
}

// The caller gets the error.
cudaError_t passedOn(float* v) {
  clear<<<1, 32>>>(v);
  return cudaDeviceSynchronize();
}

// Dropped on purpose, and releases.
void deliberate(float* v, cudaStream_t stream) {
  (void)cudaStreamQuery(stream);
  cudaStreamDestroy(stream);
  cudaFree(v);
}
