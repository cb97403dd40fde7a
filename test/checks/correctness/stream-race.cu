// Work in two streams meets on one buffer.
__global__ void produce(float* v) { v[blockIdx.x * 256 + threadIdx.x] = 1; }
__global__ void consume(const float* v, float* out) { out[threadIdx.x] = v[threadIdx.x]; }
__global__ void produceFrom(float* v, int first) { v[first + threadIdx.x] = 1; }
__global__ void produceEveryOther(float* v, int parity) { v[2 * threadIdx.x + parity] = 1; }
__global__ void tally(int* count) { atomicAdd(count, 1); }

constexpr size_t kBytes = 1024 * sizeof(float);
constexpr auto kUp = cudaMemcpyHostToDevice, kDown = cudaMemcpyDeviceToHost;
float* device() {
  float* p;
  cudaMalloc(&p, kBytes);
  return p;
}
float* pinned() {
  float* p;
  cudaMallocHost(&p, kBytes);
  return p;
}
cudaStream_t blocking() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  return stream;
}
cudaStream_t nonBlocking() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}
cudaEvent_t event() {
  cudaEvent_t made;
  cudaEventCreate(&made);
  return made;
}

void twoStreams(float* out) {
  float* v = device();
  produce<<<4, 256, 0, blocking()>>>(v);
  consume<<<1, 256, 0, blocking()>>>(v, out); // expect: error stream-race "reads 'v' while the kernel 'produce'"
}

void oneStream(float* out) {
  float* v = device();
  const cudaStream_t stream = nonBlocking();
  produce<<<4, 256, 0, stream>>>(v);
  consume<<<1, 256, 0, stream>>>(v, out); // quiet: stream-race
}

void throughEvent(float* out) {
  float* v = device();
  const cudaStream_t first = nonBlocking(), second = nonBlocking();
  const cudaEvent_t done = event();
  produce<<<4, 256, 0, first>>>(v);
  cudaEventRecord(done, first);
  cudaStreamWaitEvent(second, done);
  consume<<<1, 256, 0, second>>>(v, out); // quiet: stream-race
}

void waitsBeforeTheRecord(float* out) {
  float* v = device();
  const cudaStream_t first = nonBlocking(), second = nonBlocking();
  const cudaEvent_t done = event();
  produce<<<4, 256, 0, first>>>(v);
  cudaStreamWaitEvent(second, done);
  cudaEventRecord(done, first);
  consume<<<1, 256, 0, second>>>(v, out); // expect: error stream-race
}

// Work in the default stream stands between all blocking streams.
void throughDefaultStream(float* out, float* other) {
  float* v = device();
  produce<<<4, 256, 0, blocking()>>>(v);
  produce<<<4, 256>>>(other);
  consume<<<1, 256, 0, blocking()>>>(v, out); // quiet: stream-race
}

void plainCopyAfterBlocking(float* host) {
  float* v = device();
  produce<<<4, 256, 0, blocking()>>>(v);
  cudaMemcpy(host, v, kBytes, kDown); // quiet: stream-race
}

void plainCopyAfterNonBlocking(float* host) {
  float* v = device();
  produce<<<4, 256, 0, nonBlocking()>>>(v);
  cudaMemcpy(host, v, kBytes, kDown); // expect: error stream-race "the default stream, which does not wait"
}

// cudaMemset does not hold up the host.
static void clearThenUse(float* v, float* out, cudaStream_t stream) {
  cudaMemset(v, 0, kBytes); // expect: error stream-race "pass 'stream' to this call"
  consume<<<1, 256, 0, stream>>>(v, out);
}
void forgetsStream(float* out) { clearThenUse(device(), out, nonBlocking()); }

void uploadsPlainly(const float* host, float* out) {
  float* v = device();
  cudaMemcpy(v, host, kBytes, kUp);
  consume<<<1, 256, 0, nonBlocking()>>>(v, out); // quiet: stream-race
}

void slicesByPointer() {
  float *v = device(), *host = pinned();
  for (int part = 0; part < 4; ++part) {
    const cudaStream_t stream = blocking();
    produce<<<1, 256, 0, stream>>>(v + 256 * part); // quiet: stream-race
    cudaMemcpyAsync(host + 256 * part, v + 256 * part, kBytes / 4, kDown, stream);
  }
}

void slicesByArgument() {
  float *v = device(), *host = pinned();
  for (int part = 0; part < 4; ++part) {
    const cudaStream_t stream = blocking();
    produceFrom<<<1, 256, 0, stream>>>(v, 256 * part); // quiet: stream-race
    cudaMemcpyAsync(host + 256 * part, v + 256 * part, kBytes / 4, kDown, stream);
  }
}

void copiesTheWrongSlice() {
  float *v = device(), *host = pinned();
  produceFrom<<<1, 256, 0, blocking()>>>(v, 256);
  cudaMemcpyAsync(host, v + 256, kBytes / 4, kDown, blocking()); // expect: error stream-race
}

void interleaves() {
  float* v = device();
  produceEveryOther<<<1, 256, 0, blocking()>>>(v, 0);
  produceEveryOther<<<1, 256, 0, blocking()>>>(v, 1); // quiet: stream-race
}

void repeatsInEachStream() {
  float* v = device();
  for (int i = 0; i < 2; ++i) produce<<<4, 256, 0, blocking()>>>(v); // expect: error stream-race
}

void bothAtomic(int* count) {
  tally<<<1, 32, 0, blocking()>>>(count);
  tally<<<1, 32, 0, blocking()>>>(count); // quiet: stream-race
}

// They may be one stream.
void givenStreams(float* v, float* out, cudaStream_t first, cudaStream_t second) {
  produce<<<4, 256, 0, first>>>(v);
  consume<<<1, 256, 0, second>>>(v, out); // quiet: stream-race
}

void inOtherModes(float* out, int mode) {
  float* v = device();
  if (mode == 1) produce<<<4, 256, 0, blocking()>>>(v);
  if (mode == 2) consume<<<1, 256, 0, blocking()>>>(v, out); // quiet: stream-race
}

void waitsOnlyIfAsked(float* out, bool asked) {
  float* v = device();
  produce<<<4, 256, 0, blocking()>>>(v);
  if (asked) cudaDeviceSynchronize();
  consume<<<1, 256, 0, blocking()>>>(v, out); // expect: warning stream-race "the only wait between"
}

void waitsEitherWay(float* out, bool asked) {
  float* v = device();
  const cudaStream_t first = blocking();
  produce<<<4, 256, 0, first>>>(v);
  if (asked) cudaDeviceSynchronize();
  else cudaStreamSynchronize(first);
  consume<<<1, 256, 0, blocking()>>>(v, out); // quiet: stream-race
}

void refillsStaging(float* v) {
  float* staging = pinned();
  const cudaStream_t stream = blocking();
  for (int batch = 0; batch < 4; ++batch) {
    staging[0] = batch; // expect: error stream-race "the host writes 'staging' while cudaMemcpyAsync"
    cudaMemcpyAsync(v, staging, kBytes, kUp, stream);
  }
}

void alternatesStaging(float* v) {
  float* staging = pinned();
  const cudaStream_t stream = blocking();
  const cudaEvent_t sent[2] = {event(), event()};
  for (int batch = 0; batch < 6; ++batch) {
    float* half = staging + batch % 2 * 512;
    cudaEventSynchronize(sent[batch % 2]);
    half[0] = batch; // quiet: stream-race
    cudaMemcpyAsync(v, half, kBytes / 2, kUp, stream);
    cudaEventRecord(sent[batch % 2], stream);
  }
}

void registersLater(float* v) {
  float staging[1024] = {};
  cudaMemcpyAsync(v, staging, kBytes, kUp);
  staging[0] = 1; // quiet: stream-race
  cudaHostRegister(staging, kBytes, 0);
  cudaMemcpyAsync(v, staging, kBytes, kUp);
  staging[0] = 2; // expect: error stream-race
}

void freesInAnotherStream() {
  float* v = device();
  produce<<<4, 256, 0, blocking()>>>(v);
  cudaFreeAsync(v, blocking()); // expect: error stream-race "frees 'v'"
}
