// Each wait covers only the work that it is ordered with.
#include <stdio.h>

__global__ void answer(int* out) { *out = 42; }
int* managed() {
  int* p;
  cudaMallocManaged(&p, sizeof(int));
  return p;
}
cudaStream_t newStream(unsigned flags) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

int eventOfIdleStream() {
  int* v = managed();
  cudaEvent_t ready;
  cudaEventCreate(&ready);
  answer<<<1, 1, 0, newStream(0)>>>(v);
  cudaEventRecord(ready, newStream(0));
  cudaEventSynchronize(ready);
  return *v; // expect: error missing-sync
}

int eventOfDefaultStream() {
  int* v = managed();
  cudaEvent_t ready;
  cudaEventCreate(&ready);
  answer<<<1, 1, 0, newStream(0)>>>(v);
  cudaEventRecord(ready);
  cudaEventSynchronize(ready);
  return *v; // quiet: missing-sync
}

int givenEvent(cudaEvent_t ready) {
  int* v = managed();
  answer<<<1, 1>>>(v);
  cudaEventSynchronize(ready);
  return *v; // quiet: missing-sync
}

int defaultStreamMissesNonBlocking() {
  int* v = managed();
  answer<<<1, 1, 0, newStream(cudaStreamNonBlocking)>>>(v);
  cudaStreamSynchronize(0);
  return *v; // expect: error missing-sync
}

int threadsOwnStream() {
  int* v = managed();
  answer<<<1, 1, 0, cudaStreamPerThread>>>(v);
  cudaStreamSynchronize(cudaStreamPerThread);
  return *v; // quiet: missing-sync
}

int dropsTheAnswer(cudaStream_t stream) {
  int* v = managed();
  answer<<<1, 1, 0, stream>>>(v);
  cudaStreamQuery(stream);
  return *v; // expect: error missing-sync
}

int fillsTheDevice(int* other) {
  int *v = managed(), *scratch;
  cudaMalloc(&scratch, sizeof(int));
  answer<<<1, 1>>>(v);
  cudaMemset(scratch, 0, sizeof(int));
  puts("waiting");
  cudaSetDevice(0);
  return *v; // expect: error missing-sync
}
