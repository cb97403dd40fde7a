// Faults on paths that the usual sizes do not take, each beside a correct twin.
// args: --select correctness
#include <cstdint>
#include <cstdlib>

// An optional argument that is null.

__global__ void poolWithoutMask(const float* in, const bool* mask, float* out) {
  __shared__ float window[128];
  const int t = threadIdx.x;
  if (mask) {
    window[t] = mask[t] ? in[t] : 0.0f;
    __syncthreads();
  } else {
    window[t] = in[t];
  }
  out[t] = fmaxf(window[t], window[t ^ 64]); // expect: warning data-race
}

__global__ void poolEitherWay(const float* in, const bool* mask, float* out) {
  __shared__ float window[128];
  const int t = threadIdx.x;
  if (mask == nullptr)
    window[t] = in[t]; // quiet: data-race
  else
    window[t] = mask[t] ? in[t] : 0.0f;
  __syncthreads();
  out[t] = fmaxf(window[t], window[t ^ 64]); // quiet: data-race
}

void pool(const float* in, const bool* mask, float* out) {
  poolWithoutMask<<<1, 128>>>(in, mask, out);
  poolEitherWay<<<1, 128>>>(in, mask, out);
}

// A real argument that is exactly zero.

__global__ void blendWrongIndex(const float* update, float* state, float momentum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if (momentum == 0.0f)
    state[threadIdx.x] = update[i]; // expect: warning data-race
  else
    state[i] = momentum * state[i] + update[i];
}

__global__ void blend(const float* update, float* state, float momentum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if (momentum == 0.0f)
    state[i] = update[i]; // quiet: data-race
  else
    state[i] = momentum * state[i] + update[i]; // quiet: data-race
}

void step(const float* update, float* state, float momentum, int n) {
  blendWrongIndex<<<(n + 127) / 128, 128>>>(update, state, momentum, n);
  blend<<<(n + 127) / 128, 128>>>(update, state, momentum, n);
}

// A path for large sizes.

template <bool kWaits>
__device__ float combineHalves(float* partial, float mine) {
  partial[threadIdx.x] = mine;
  if (kWaits) __syncthreads();
  return mine + partial[threadIdx.x ^ 32]; // expect: error data-race
}

__global__ void energyOfLongSignal(const float* signal, float* energy, int samples) {
  __shared__ float partial[64];
  float sum = signal[threadIdx.x] * signal[threadIdx.x];
  if (samples > 3000000) sum = combineHalves<false>(partial, sum);
  energy[threadIdx.x] = sum;
}

__global__ void energyOfAnySignal(const float* signal, float* energy, int samples) {
  __shared__ float partial[64];
  float sum = signal[threadIdx.x] * signal[threadIdx.x];
  if (samples > 3000000) {
    partial[threadIdx.x] = sum;
    __syncthreads();
    sum += partial[threadIdx.x ^ 32]; // quiet: data-race
  }
  energy[threadIdx.x] = sum;
}

// The host never lets such a size through.
__global__ void energyOfShortSignal(const float* signal, float* energy, int samples) {
  if (samples > 3000000) energy[0] = threadIdx.x;
  energy[threadIdx.x] = signal[threadIdx.x]; // quiet: data-race
}

void measure(const float* signal, float* energy, char** argv) {
  const int samples = atoi(argv[1]);
  energyOfLongSignal<<<1, 64>>>(signal, energy, samples);
  energyOfAnySignal<<<1, 64>>>(signal, energy, samples);
  if (samples < 50000) energyOfShortSignal<<<1, 64>>>(signal, energy, samples);
}

// One block in the middle of the grid.

__global__ void injectByAll(float* field, float* injected) {
  field[blockIdx.x * blockDim.x + threadIdx.x] *= 0.99f;
  if (blockIdx.x == gridDim.x / 3) *injected += 0.01f; // expect: error data-race
}

__global__ void injectByOne(float* field, float* injected) {
  field[blockIdx.x * blockDim.x + threadIdx.x] *= 0.99f;
  if (blockIdx.x == gridDim.x / 3 && threadIdx.x == 5) *injected += 0.01f; // quiet: data-race
}

__global__ void probePlane(const float* field, float* probe) {
  __shared__ float line[16];
  if (blockIdx.y != 41 || blockIdx.x != 17) return;
  line[threadIdx.x] = field[threadIdx.x]; // expect: error out-of-bounds
  __syncthreads();
  if (threadIdx.x == 0) *probe = line[3];
}

void advance(float* field, float* scalar) {
  injectByAll<<<900, 128>>>(field, scalar);
  injectByOne<<<900, 128>>>(field, scalar);
  probePlane<<<dim3(60, 60), 32>>>(field, scalar);
}

// One turn in many.

__global__ void annealAndSwap(float* spins) {
  __shared__ float replicas[64];
  float mine = spins[threadIdx.x];
  for (int sweep = 0; sweep < 20000; ++sweep) {
    mine = mine * 0.999f + 0.001f;
    if (sweep % 4096 == 4095) {
      replicas[threadIdx.x] = mine;
      mine = replicas[(threadIdx.x + 32) % 64]; // expect: error data-race
      __syncthreads();
    }
  }
  spins[threadIdx.x] = mine;
}

__global__ void annealAndSwapInOrder(float* spins) {
  __shared__ float replicas[64];
  float mine = spins[threadIdx.x];
  for (int sweep = 0; sweep < 20000; ++sweep) {
    mine = mine * 0.999f + 0.001f;
    if (sweep % 4096 == 4095) {
      replicas[threadIdx.x] = mine; // quiet: data-race
      __syncthreads();
      mine = replicas[(threadIdx.x + 32) % 64]; // quiet: data-race
      __syncthreads();
    }
  }
  spins[threadIdx.x] = mine;
}

// The barrier that ends each sweep also orders one rare turn before the next.
__global__ void annealWithCommonBarrier(float* spins) {
  __shared__ float replicas[64];
  float mine = spins[threadIdx.x];
  for (int sweep = 0; sweep < 20000; ++sweep) {
    if (sweep % 1000 == 500) replicas[threadIdx.x] = mine;            // quiet: data-race
    if (sweep % 1000 == 501) mine += replicas[(threadIdx.x + 32) % 64]; // quiet: data-race, uninitialized-shared
    __syncthreads();
  }
  spins[threadIdx.x] = mine;
}

void anneal(float* spins) {
  annealAndSwap<<<1, 64>>>(spins);
  annealAndSwapInOrder<<<1, 64>>>(spins);
  annealWithCommonBarrier<<<1, 64>>>(spins);
}

// The second turn of a loop over large tiles.

constexpr int kCentroids = 1024;

__global__ void nearestOneBarrier(const float* points, const float* centroids, float* distances, int count) {
  __shared__ float tile[kCentroids];
  const float point = points[blockIdx.x * kCentroids + threadIdx.x];
  float best = 1e30f;
  for (int first = 0; first < count; first += kCentroids) {
    tile[threadIdx.x] = first + threadIdx.x < count ? centroids[first + threadIdx.x] : 1e30f; // expect: error data-race
    __syncthreads();
    for (int k = 0; k < kCentroids; ++k)
      best = fminf(best, fabsf(tile[k] - point));
  }
  distances[blockIdx.x * kCentroids + threadIdx.x] = best;
}

// Two buffers in turn need only one barrier.
__global__ void nearestTwoBuffers(const float* points, const float* centroids, float* distances, int count) {
  __shared__ float tiles[2][kCentroids];
  const float point = points[blockIdx.x * kCentroids + threadIdx.x];
  float best = 1e30f;
  for (int first = 0, side = 0; first < count; first += kCentroids, side ^= 1) {
    tiles[side][threadIdx.x] = first + threadIdx.x < count ? centroids[first + threadIdx.x] : 1e30f; // quiet: data-race
    __syncthreads();
    for (int k = 0; k < kCentroids; ++k)
      best = fminf(best, fabsf(tiles[side][k] - point)); // quiet: data-race
  }
  distances[blockIdx.x * kCentroids + threadIdx.x] = best;
}

// The host sees to it that there is no second turn.
__global__ void nearestOfFew(const float* points, const float* centroids, float* distances, int count) {
  __shared__ float tile[kCentroids];
  const float point = points[blockIdx.x * kCentroids + threadIdx.x];
  float best = 1e30f;
  for (int first = 0; first < count; first += kCentroids) {
    tile[threadIdx.x] = first + threadIdx.x < count ? centroids[first + threadIdx.x] : 1e30f; // quiet: data-race
    __syncthreads();
    for (int k = 0; k < kCentroids; ++k)
      best = fminf(best, fabsf(tile[k] - point));
  }
  distances[blockIdx.x * kCentroids + threadIdx.x] = best;
}

void assign(const float* points, const float* centroids, float* distances, int count) {
  nearestOneBarrier<<<2, kCentroids>>>(points, centroids, distances, count);
  nearestTwoBuffers<<<2, kCentroids>>>(points, centroids, distances, count);
  if (count <= kCentroids) nearestOfFew<<<2, kCentroids>>>(points, centroids, distances, count);
}

// Both values of a flag, in templates that this file never instantiates.

template <bool kCausal>
__global__ void __launch_bounds__(64) shiftScores(float* scores) {
  __shared__ float row[64];
  row[threadIdx.x] = scores[threadIdx.x];
  if constexpr (!kCausal) __syncthreads();
  if (threadIdx.x > 0) scores[threadIdx.x] = row[threadIdx.x - 1]; // expect: warning data-race
}

template <bool kCausal>
__global__ void __launch_bounds__(64) shiftScoresOtherWay(float* scores) {
  __shared__ float row[64];
  row[threadIdx.x] = scores[threadIdx.x];
  if constexpr (kCausal) __syncthreads();
  if (threadIdx.x > 0) scores[threadIdx.x] = row[threadIdx.x - 1]; // expect: warning data-race
}

template <bool kShifts>
__global__ void __launch_bounds__(64) shiftScoresIfAsked(float* scores) {
  __shared__ float row[64];
  row[threadIdx.x] = scores[threadIdx.x];
  if constexpr (kShifts) __syncthreads();
  scores[threadIdx.x] = row[kShifts ? threadIdx.x ^ 1 : threadIdx.x]; // quiet: data-race
}

// A pointer that is not aligned.

__global__ void zeroWithSharedHead(float* x, int* headLength) {
  const int head = (16 - reinterpret_cast<uintptr_t>(x) % 16) % 16 / sizeof(float);
  if (threadIdx.x < head) {
    x[threadIdx.x] = 0;
    *headLength += 1; // expect: warning data-race
  }
  reinterpret_cast<float4*>(x + head)[threadIdx.x] = make_float4(0, 0, 0, 0);
}

__global__ void copyAnyAlignment(const float* in, float* out) {
  if (reinterpret_cast<uintptr_t>(in) % 16 == 0) {
    reinterpret_cast<float4*>(out)[threadIdx.x] = reinterpret_cast<const float4*>(in)[threadIdx.x];
    return;
  }
  for (int k = 0; k < 4; ++k)
    out[4 * threadIdx.x + k] = in[4 * threadIdx.x + k]; // quiet: data-race
}

__global__ void copyOverlappingWhenUnaligned(const float* in, float* out) {
  if (reinterpret_cast<uintptr_t>(in) % 16 == 0) {
    reinterpret_cast<float4*>(out)[threadIdx.x] = reinterpret_cast<const float4*>(in)[threadIdx.x];
    return;
  }
  for (int k = 0; k < 4; ++k)
    out[threadIdx.x + k] = in[4 * threadIdx.x + k]; // expect: warning data-race
}

void move(const float* in, float* out, int* headLength) {
  zeroWithSharedHead<<<1, 64>>>(out, headLength);
  copyAnyAlignment<<<1, 64>>>(in, out);
  copyOverlappingWhenUnaligned<<<1, 64>>>(in, out);
}

// One case of a switch.

enum class Border { Zero, Clamp = 7, Mirror = 19 };

__global__ void blurWrongMirror(const float* in, float* out, Border border) {
  __shared__ float line[64];
  const int t = threadIdx.x;
  line[t] = in[t];
  __syncthreads();
  float right = 0;
  switch (border) {
  case Border::Zero: right = t < 63 ? line[t + 1] : 0; break;        // quiet: out-of-bounds
  case Border::Clamp: right = line[min(t + 1, 63)]; break;           // quiet: out-of-bounds
  case Border::Mirror: right = line[t < 64 ? t + 1 : 62]; break; // expect: error out-of-bounds
  }
  out[t] = line[t] + right;
}

void blur(const float* in, float* out, Border border) { blurWrongMirror<<<1, 64>>>(in, out, border); }
