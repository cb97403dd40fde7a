// Barriers that only some threads get to.
// args: --select correctness

__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The barrier of a tree reduction is inside the branch.
__global__ void insideBranch(float* v) {
  __shared__ float s[128];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  for (int half = 64; half; half /= 2)
    if (threadIdx.x < half) {
      s[threadIdx.x] += s[threadIdx.x + half];
      __syncthreads(); // expect: error divergent-barrier
    }
  v[threadIdx.x] = s[0];
}
void runInsideBranch(float* v) { insideBranch<<<1, 128>>>(v); }

// Each arm has a barrier of its own.
__global__ void twoArms(float* v) {
  if (threadIdx.x < 48) {
    v[threadIdx.x] = 1;
    __syncthreads();
  } else {
    __syncthreads(); // expect: error divergent-barrier
    v[threadIdx.x] = 2;
  }
}
void runTwoArms(float* v) { twoArms<<<1, 64>>>(v); }

// Threads leave a stride loop at different turns.
__global__ void unevenTurns(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    sum += in[i];
    __syncthreads(); // expect: warning divergent-barrier
  }
  out[threadIdx.x] = sum;
}
void runUnevenTurns(const float* in, float* out, int n) { unevenTurns<<<1, 64>>>(in, out, n); }

// The loop runs over the block's base, so that all threads make the same turns.
__global__ void evenTurns(const float* in, float* out, int n) {
  float sum = 0;
  for (int base = 0; base < n; base += blockDim.x) {
    if (base + threadIdx.x < n) sum += in[base + threadIdx.x];
    __syncthreads(); // quiet: divergent-barrier
  }
  out[threadIdx.x] = sum;
}
void runEvenTurns(const float* in, float* out, int n) { evenTurns<<<1, 64>>>(in, out, n); }

// The host allows only sizes that give all threads the same turns.
__global__ void wholeTurns(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    sum += in[i];
    __syncthreads(); // quiet: divergent-barrier
  }
  out[threadIdx.x] = sum;
}
void runWholeTurns(const float* in, float* out, int n) {
  if (n % 64 == 0) wholeTurns<<<1, 64>>>(in, out, n);
}

// Threads that have returned hold up nobody.
__global__ void returned(float* v, int n) {
  __shared__ float first;
  if (globalX() >= n) return;
  if (threadIdx.x == 0) first = v[globalX()];
  __syncthreads(); // quiet: divergent-barrier
  v[globalX()] -= first;
}
void runReturned(float* v, int n) { returned<<<(n + 63) / 64, 64>>>(v, n); }

// A helper's barrier is behind a short-circuit.
__device__ bool allAgree(bool vote) { return __syncthreads_and(vote); } // expect: warning divergent-barrier
__global__ void shortCircuit(const int* in, int* out) {
  const bool fine = in[threadIdx.x] > 0 && allAgree(in[threadIdx.x] < 100);
  out[threadIdx.x] = fine;
}
void runShortCircuit(const int* in, int* out) { shortCircuit<<<1, 64>>>(in, out); }

// Each thread stops iterating when its own value has settled.
__global__ void ownTolerance(float* v) {
  float x = v[threadIdx.x];
  for (int turn = 0; turn < 20; ++turn) {
    if (x < 0.25f) break;
    x *= 0.5f;
    __syncthreads(); // expect: warning divergent-barrier
  }
  v[threadIdx.x] = x;
}
void runOwnTolerance(float* v) { ownTolerance<<<1, 64>>>(v); }

// All threads stop together, on a flag in shared memory.
__global__ void sharedTolerance(float* v) {
  __shared__ int unsettled;
  float x = v[threadIdx.x];
  for (int turn = 0; turn < 20; ++turn) {
    if (threadIdx.x == 0) unsettled = 0;
    __syncthreads();
    if ((x *= 0.5f) > 0.25f) unsettled = 1;
    __syncthreads();
    if (!unsettled) break;
    __syncthreads(); // quiet: divergent-barrier
  }
  v[threadIdx.x] = x;
}
void runSharedTolerance(float* v) { sharedTolerance<<<1, 64>>>(v); }

// A loaded length is the same for the whole block.
__global__ void blockLength(const int* lengths, float* v) {
  float sum = 0;
  for (int k = 0; k < lengths[blockIdx.x]; k += 64) {
    __syncthreads(); // quiet: divergent-barrier
    sum += k;
  }
  v[globalX()] = sum;
}
void runBlockLength(const int* lengths, float* v) { blockLength<<<4, 64>>>(lengths, v); }

// A row index that depends on threadIdx.y is uniform in a block of one row.
__global__ void oneRow(float* v, int rows) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row % 2) __syncthreads(); // quiet: divergent-barrier
  v[row * 64 + threadIdx.x] = 0;
}
void runOneRow(float* v, int rows) { oneRow<<<rows, dim3(64, 1)>>>(v, rows); }

// A continue skips the barrier for padding rows.
__global__ void skipsPadding(float* v, int rows) {
  for (int base = 0; base < rows; base += 4) {
    if (base + threadIdx.y >= rows) continue;
    v[(base + threadIdx.y) * 32 + threadIdx.x] = 0;
    asm volatile("bar.sync 0;" ::: "memory"); // expect: warning divergent-barrier
  }
  v[(rows + threadIdx.y) * 32 + threadIdx.x] = 1;
}
void runSkipsPadding(float* v, int rows) { skipsPadding<<<1, dim3(32, 4)>>>(v, rows); }

// Warps that specialise meet at barriers of their own.
__global__ void ownBarriers(float* v) {
  if (threadIdx.x < 64) asm volatile("bar.sync 1, 64;" ::: "memory"); // quiet: divergent-barrier
  else asm volatile("bar.sync 2, 64;" ::: "memory");
  v[threadIdx.x] = 0;
}
void runOwnBarriers(float* v) { ownBarriers<<<1, 128>>>(v); }

// A value that a butterfly has made the same in every lane.
__global__ void afterButterfly(float* v) {
  float sum = v[threadIdx.x];
  for (int d = 1; d < 32; d *= 2) sum += __shfl_xor_sync(~0u, sum, d);
  if (sum > 16) __syncthreads(); // quiet: divergent-barrier
  v[threadIdx.x] = sum;
}
void runAfterButterfly(float* v) { afterButterfly<<<1, 32>>>(v); }
