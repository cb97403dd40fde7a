// A test of loaded data excuses a race only if it may leave a single thread.
// args: --select correctness

__global__ void countMatches(const int* keys, int wanted, int* count, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && keys[i] == wanted) *count += 1; // expect: warning data-race
}

__global__ void sumBeforeCut(const int* cuts, const float* values, float* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i < cuts[i]) *total += values[i]; // expect: warning data-race
}

// Two tests of the order leave the key to one segment.
__global__ void findSegment(const int* starts, int key, float* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && starts[i] <= i + key && i + key < starts[i + 1]) *total += 1.5f; // quiet: data-race
}

__global__ void clearAndRaise(const float* values, int* overflowed, bool clears, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (clears && i == 0) *overflowed = 0;
  if (i < n && !isfinite(values[i])) *overflowed = 1; // expect: warning data-race
}

__global__ void onlyRaise(const float* values, int* overflowed, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && !isfinite(values[i])) *overflowed = 1; // quiet: data-race
}

// Thread 0 reads a score that another warp may have turned into a gradient.
__global__ void lossAndGradient(float* scores, const int* labels, float* losses, int classes) {
  float* row = scores + blockIdx.x * classes;
  if (threadIdx.x == 0) losses[blockIdx.x] = -row[labels[blockIdx.x]];
  for (int c = threadIdx.x; c < classes; c += blockDim.x)
    row[c] = expf(row[c]); // expect: warning data-race
}

__global__ void lossThenGradient(float* scores, const int* labels, float* losses, int classes) {
  float* row = scores + blockIdx.x * classes;
  if (threadIdx.x == 0) losses[blockIdx.x] = -row[labels[blockIdx.x]];
  __syncthreads();
  for (int c = threadIdx.x; c < classes; c += blockDim.x)
    row[c] = expf(row[c]); // quiet: data-race
}

void run(const int* keys, float* values, int* count, float* total, bool clears, int key, int n) {
  const int blocks = (n + 127) / 128;
  countMatches<<<blocks, 128>>>(keys, key, count, n);
  sumBeforeCut<<<blocks, 128>>>(keys, values, total, n);
  findSegment<<<blocks, 128>>>(keys, key, total, n);
  clearAndRaise<<<blocks, 128>>>(values, count, clears, n);
  onlyRaise<<<blocks, 128>>>(values, count, n);
}

void train(float* scores, const int* labels, float* losses, int rows, int classes) {
  lossAndGradient<<<rows, 256>>>(scores, labels, losses, classes);
  lossThenGradient<<<rows, 256>>>(scores, labels, losses, classes);
}

// Each atom pushes its neighbours, so its own force is not its alone.
template <bool IsOwnAtomic>
__global__ void push(const int* neighbours, const float* strength, float* force, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int k = 0; k < 4; ++k) {
    atomicAdd(&force[neighbours[k * n + i]], -strength[i]);
    if (IsOwnAtomic)
      atomicAdd(&force[i], strength[i]); // quiet: data-race
    else
      force[i] += strength[i]; // expect: warning data-race "atomic too"
  }
}

void pushAll(const int* neighbours, const float* strength, float* force, int n) {
  push<true><<<(n + 63) / 64, 64>>>(neighbours, strength, force, n);
  push<false><<<(n + 63) / 64, 64>>>(neighbours, strength, force, n);
}
