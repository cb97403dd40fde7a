// The host gets ahead of the device.
// args: --select correctness --ignore memory-leak,uninitialized-global
#include <stdio.h>
#include <string.h>

__global__ void fill(int* v) { v[threadIdx.x] = 1; }
constexpr size_t kBytes = 32 * sizeof(int);
constexpr auto kUp = cudaMemcpyHostToDevice, kDown = cudaMemcpyDeviceToHost;
int* managed() {
  int* p;
  cudaMallocManaged(&p, kBytes);
  return p;
}
int* pinned() {
  int* p;
  cudaHostAlloc(&p, kBytes, cudaHostAllocDefault);
  return p;
}
cudaStream_t newStream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

// A managed result is read at once; asking for the last error does not wait.
int readsAtOnce() {
  int* v = managed();
  fill<<<1, 32>>>(v);
  if (cudaGetLastError() != cudaSuccess) return -1;
  return v[0]; // expect: error missing-sync
}

// The wait is inside a checking macro.
#define CHECK(call) do { if ((call) != cudaSuccess) return -1; } while (0)
int waitsInMacro() {
  int* v = managed();
  fill<<<1, 32>>>(v);
  CHECK(cudaDeviceSynchronize());
  return v[0]; // quiet: missing-sync
}

// A blocking copy waits for the default stream.
int waitsByCopy(int* host, const int* device) {
  int* v = managed();
  fill<<<1, 32>>>(v);
  cudaMemcpy(host, device, kBytes, kDown);
  return v[0]; // quiet: missing-sync
}

// The kernel only reads what the host reads.
__global__ void copyOut(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x]; }
int bothRead(int* out) {
  int* v = managed();
  copyOut<<<1, 32>>>(v, out);
  return v[0]; // quiet: missing-sync
}

// The target of an asynchronous copy is summed at once.
int sumsAtOnce(const int* device) {
  int *host = pinned(), sum = 0;
  cudaMemcpyAsync(host, device, kBytes, kDown, newStream());
  for (int i = 0; i < 32; ++i) sum += host[i]; // expect: error missing-sync
  return sum;
}

// The wait is for another stream.
int otherStream(const int* device) {
  int* host = pinned();
  cudaStream_t streams[2] = {newStream(), newStream()};
  cudaMemcpyAsync(host, device, kBytes, kDown, streams[1]);
  cudaStreamSynchronize(streams[0]);
  return *host; // expect: error missing-sync
}

// Every stream of an array is waited for.
int everyStream(const int* device) {
  int* host = pinned();
  cudaStream_t streams[4];
  for (auto& stream : streams) cudaStreamCreate(&stream);
  for (int s = 0; s < 4; ++s) cudaMemcpyAsync(host + 8 * s, device + 8 * s, kBytes / 4, kDown, streams[s]);
  for (auto stream : streams) cudaStreamSynchronize(stream);
  return host[31]; // quiet: missing-sync
}

// One half is read while the other is on its way.
int byHalves(const int* device) {
  int* host = pinned();
  const cudaStream_t first = newStream(), second = newStream();
  cudaMemcpyAsync(host, device, kBytes / 2, kDown, first);
  cudaMemcpyAsync(host + 16, device + 16, kBytes / 2, kDown, second);
  cudaStreamSynchronize(first);
  return host[3]; // quiet: missing-sync
}

// One stream waits for another's event, and the host for that stream.
int throughEvent() {
  int* v = managed();
  const cudaStream_t producer = newStream(), consumer = newStream();
  cudaEvent_t done;
  cudaEventCreate(&done);
  fill<<<1, 32, 0, producer>>>(v);
  cudaEventRecord(done, producer);
  cudaStreamWaitEvent(consumer, done, 0);
  cudaStreamSynchronize(consumer);
  return *v; // quiet: missing-sync
}

// The host polls until the stream is idle.
int polls() {
  int* v = managed();
  const cudaStream_t stream = newStream();
  fill<<<1, 32, 0, stream>>>(v);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {}
  return *v; // quiet: missing-sync
}

// A loop's condition reads a flag that is still on its way.
void untilSettled(int* device) {
  int* changed = pinned();
  do {
    fill<<<1, 32>>>(device);
    cudaMemcpyAsync(changed, device, sizeof(int), kDown);
  } while (*changed); // expect: error missing-sync
}

// An unseen function may wait.
void finishWork();
int unseenWait() {
  int* v = managed();
  fill<<<1, 32>>>(v);
  finishWork();
  return *v; // quiet: missing-sync
}

// A pageable source is taken before the call returns.
void pageableSource(int* device) {
  int staging[32] = {};
  for (int batch = 0; batch < 4; ++batch) {
    staging[0] = batch; // quiet: missing-sync
    cudaMemcpyAsync(device + 32 * batch, staging, kBytes, kUp);
  }
}

// The event is recorded before the copy.
int earlyEvent(const int* device) {
  int* host = pinned();
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done);
  cudaMemcpyAsync(host, device, kBytes, kDown);
  cudaEventSynchronize(done);
  return *host; // expect: error missing-sync
}

// A __managed__ variable that the kernel names itself.
__managed__ int hits;
__global__ void countHits() { atomicAdd(&hits, 1); }
void managedVariable() {
  countHits<<<1, 32>>>();
  printf("%d\n", hits); // expect: error missing-sync
}

// A stream's wait does not hold up the host.
int onlyStreamWaits() {
  int* v = managed();
  cudaEvent_t done;
  cudaEventCreate(&done);
  fill<<<1, 32>>>(v);
  cudaEventRecord(done);
  cudaStreamWaitEvent(newStream(), done, 0);
  return *v; // expect: error missing-sync
}

// A destructor waits.
struct WaitOnExit { ~WaitOnExit() { cudaDeviceSynchronize(); } };
int waitsInDestructor() {
  int* v = managed();
  {
    WaitOnExit wait;
    fill<<<1, 32>>>(v);
  }
  return *v; // quiet: missing-sync
}

// The C library reads the result.
void writesFile(FILE* file) {
  int* v = managed();
  fill<<<1, 32>>>(v);
  fwrite(v, 1, kBytes, file); // expect: error missing-sync
}

// A copy between two host buffers is done when the call returns.
int readsAfterHostCopy() {
  int *from = pinned(), *to = pinned();
  cudaMemcpyAsync(to, from, kBytes, cudaMemcpyHostToHost);
  return to[0]; // quiet: missing-sync
}
