// What kernels load decides their paths and their indices. Each fault stands beside a correct twin.
// args: --select correctness --ignore memory-leak,uninitialized-global

// A count that all threads read at one address.

__global__ void expandFrontierUnordered(const int* frontier, const int* frontierSize, int* next) {
  __shared__ int staged[128];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= *frontierSize) return;
  staged[threadIdx.x] = frontier[i];
  next[i] = staged[threadIdx.x / 2]; // expect: error data-race
}

__global__ void expandFrontier(const int* frontier, const int* frontierSize, int* next) {
  __shared__ int staged[128];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const bool isActive = i < *frontierSize;
  if (isActive) staged[threadIdx.x] = frontier[i];
  __syncthreads();
  if (isActive) next[i] = staged[threadIdx.x / 2]; // quiet: data-race, uninitialized-shared
}

__global__ void stageTwice(const int* frontier, const int* frontierSize, int* next) {
  __shared__ int staged[128];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (*frontierSize == 0) return;
  staged[2 * threadIdx.x] = frontier[i]; // expect: warning out-of-bounds
  next[i] = staged[2 * threadIdx.x];
}

void expand(const int* frontier, const int* frontierSize, int* next) {
  expandFrontierUnordered<<<32, 128>>>(frontier, frontierSize, next);
  expandFrontier<<<32, 128>>>(frontier, frontierSize, next);
  stageTwice<<<32, 128>>>(frontier, frontierSize, next);
}

// Sizes in constant memory, which the host sets.

struct Lattice {
  int width, height, directions;
};
__constant__ Lattice kLattice;

__global__ void collideTooFew(const float* populations, float* density) {
  __shared__ float local[9];
  if (threadIdx.x < kLattice.directions) local[threadIdx.x] = populations[threadIdx.x]; // expect: error out-of-bounds
  __syncthreads();
  if (threadIdx.x == 0) *density = local[0];
}

__global__ void collide(const float* populations, float* density) {
  __shared__ float local[19];
  if (threadIdx.x < kLattice.directions) local[threadIdx.x] = populations[threadIdx.x]; // quiet: out-of-bounds
  __syncthreads();
  if (threadIdx.x == 0) *density = local[18]; // quiet: uninitialized-shared
}

__global__ void streamByHeight(float* cells) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < kLattice.width && y < kLattice.height) cells[y * kLattice.height + x] += 1; // expect: error data-race
}

__global__ void streamByWidth(float* cells) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < kLattice.width && y < kLattice.height) cells[y * kLattice.width + x] += 1; // quiet: data-race, out-of-bounds
}

void simulate(const float* populations, float* density) {
  const Lattice lattice{40, 24, 19};
  cudaMemcpyToSymbol(kLattice, &lattice, sizeof(lattice));
  float* cells;
  cudaMalloc(&cells, 40 * 24 * sizeof(float));
  collideTooFew<<<1, 32>>>(populations, density);
  collide<<<1, 32>>>(populations, density);
  streamByHeight<<<dim3(3, 2), dim3(16, 16)>>>(cells);
  streamByWidth<<<dim3(3, 2), dim3(16, 16)>>>(cells);
}

// A length that the host copies to the device.

__global__ void drainPastEnd(float* queue, const int* length) {
  for (int i = threadIdx.x; i < *length; i += blockDim.x)
    queue[i + 1] = 0; // expect: error out-of-bounds
}

__global__ void drain(float* queue, const int* length) {
  for (int i = threadIdx.x; i < *length; i += blockDim.x)
    queue[i] = 0; // quiet: out-of-bounds
}

// An earlier kernel replaces what the host has set.
__global__ void shorten(int* length) { *length = 10; }

__global__ void drainShortened(float* queue, const int* length) {
  if (threadIdx.x < *length) queue[290 + threadIdx.x] = 0; // quiet: out-of-bounds
}

void empty() {
  const int length = 300;
  float* queue;
  int* deviceLength;
  cudaMalloc(&queue, length * sizeof(float));
  cudaMalloc(&deviceLength, sizeof(int));
  cudaMemcpy(deviceLength, &length, sizeof(int), cudaMemcpyHostToDevice);
  drainPastEnd<<<1, 64>>>(queue, deviceLength);
  drain<<<1, 64>>>(queue, deviceLength);
  shorten<<<1, 1>>>(deviceLength);
  drainShortened<<<1, 64>>>(queue, deviceLength);
}

// The rows of a sparse matrix.

__global__ void rowNormsByAllLanes(const int* rowStarts, const float* values, float* norms) {
  const int row = blockIdx.x;
  for (int k = rowStarts[row] + threadIdx.x; k < rowStarts[row + 1]; k += blockDim.x)
    norms[row] += values[k] * values[k]; // expect: warning data-race
}

__global__ void rowNormsByOneThread(const int* rowStarts, const float* values, float* norms, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (int k = rowStarts[row]; k < rowStarts[row + 1]; ++k)
    norms[row] += values[k] * values[k]; // quiet: data-race
}

// Real rows do not overlap, whatever made-up ones do.
__global__ void scaleRows(const int* rowStarts, float* values, const float* factors) {
  for (int k = rowStarts[blockIdx.x] + threadIdx.x; k < rowStarts[blockIdx.x + 1]; k += blockDim.x)
    values[k] *= factors[blockIdx.x]; // quiet: data-race
}

__global__ void barrierPerEntry(const int* rowStarts, const float* values, float* out) {
  __shared__ float staged[64];
  float sum = 0;
  for (int k = rowStarts[blockIdx.x] + threadIdx.x; k < rowStarts[blockIdx.x + 1]; k += 64) {
    staged[threadIdx.x] = values[k];
    __syncthreads(); // expect: warning divergent-barrier
    sum += staged[0];
    __syncthreads();
  }
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void barrierPerChunk(const int* rowStarts, const float* values, float* out) {
  __shared__ float staged[64];
  const int end = rowStarts[blockIdx.x + 1];
  float sum = 0;
  for (int first = rowStarts[blockIdx.x]; first < end; first += 64) {
    if (first + threadIdx.x < end) staged[threadIdx.x] = values[first + threadIdx.x];
    __syncthreads(); // quiet: divergent-barrier
    for (int k = 0; k < min(64, end - first); ++k)
      sum += staged[k]; // quiet: data-race, uninitialized-shared
    __syncthreads();
  }
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

void sparse(const int* rowStarts, float* values, float* out, int rows) {
  rowNormsByAllLanes<<<rows, 64>>>(rowStarts, values, out);
  rowNormsByOneThread<<<(rows + 63) / 64, 64>>>(rowStarts, values, out, rows);
  scaleRows<<<rows, 64>>>(rowStarts, values, out);
  barrierPerEntry<<<rows, 64>>>(rowStarts, values, out);
  barrierPerChunk<<<rows, 64>>>(rowStarts, values, out);
}

// A test that a whole block takes alike, and one that each thread takes for itself.

__global__ void skipFinishedBeams(const bool* isFinished, float* logits) {
  __shared__ float row[64];
  if (isFinished[blockIdx.x]) return;
  row[threadIdx.x] = logits[blockIdx.x * 64 + threadIdx.x];
  __syncthreads(); // quiet: divergent-barrier
  logits[blockIdx.x * 64 + threadIdx.x] -= row[0]; // quiet: data-race, uninitialized-shared
}

__global__ void skipFinishedBeamsUnordered(const bool* isFinished, float* logits) {
  __shared__ float row[64];
  if (isFinished[blockIdx.x]) return;
  row[threadIdx.x] = logits[blockIdx.x * 64 + threadIdx.x];
  logits[blockIdx.x * 64 + threadIdx.x] -= row[0]; // expect: warning data-race
}

__global__ void barrierForBrightPixels(const float* pixels, float* out) {
  __shared__ float row[64];
  row[threadIdx.x] = pixels[threadIdx.x];
  if (pixels[threadIdx.x] > 0.5f) __syncthreads(); // expect: warning divergent-barrier
  __syncthreads();
  out[threadIdx.x] = row[63 - threadIdx.x];
}

__global__ void barrierAfterVote(const float* pixels, float* out) {
  __shared__ float row[64];
  if (!__syncthreads_or(pixels[threadIdx.x] > 0.5f)) return;
  row[threadIdx.x] = pixels[threadIdx.x];
  __syncthreads(); // quiet: divergent-barrier
  out[threadIdx.x] = row[63 - threadIdx.x]; // quiet: data-race, uninitialized-shared
}

__global__ void appendHitsPlainly(const float* depths, int* hits, int* count) {
  if (depths[threadIdx.x] < 1.0f) hits[(*count)++] = threadIdx.x; // expect: warning data-race
}

__global__ void appendHits(const float* depths, int* hits, int* count) {
  if (depths[threadIdx.x] < 1.0f) hits[atomicAdd(count, 1)] = threadIdx.x; // quiet: data-race
}

__global__ void reportNanByAll(const float* x, int* nans) {
  if (isnan(x[threadIdx.x])) *nans += 1; // expect: warning data-race
}

__global__ void repairNan(float* x) {
  if (isnan(x[threadIdx.x])) x[threadIdx.x] = 0; // quiet: data-race
}

void select(const bool* isFinished, float* x, float* out, int* hits, int* count) {
  skipFinishedBeams<<<8, 64>>>(isFinished, x);
  skipFinishedBeamsUnordered<<<8, 64>>>(isFinished, x);
  barrierForBrightPixels<<<1, 64>>>(x, out);
  barrierAfterVote<<<1, 64>>>(x, out);
  appendHitsPlainly<<<1, 64>>>(x, hits, count);
  appendHits<<<1, 64>>>(x, hits, count);
  reportNanByAll<<<1, 64>>>(x, count);
  repairNan<<<1, 64>>>(x);
}

// Updates through a key that each thread loads.

struct Edge {
  int from, to;
  float flux;
};

__global__ void addFluxes(const Edge* edges, float* residual, int count) {
  const int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e < count) residual[edges[e].to] += edges[e].flux; // expect: warning data-race
}

__global__ void addFluxesAtomically(const Edge* edges, float* residual, int count) {
  const int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e < count) atomicAdd(&residual[edges[e].to], edges[e].flux); // quiet: data-race
}

__global__ void countDegreesInTwoSteps(const Edge* edges, int* degrees, int count) {
  const int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e >= count) return;
  const int before = degrees[edges[e].from];
  degrees[edges[e].from] = before + 1; // expect: warning data-race
}

__global__ void markEndpoints(const Edge* edges, bool* isUsed, int count) {
  const int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e < count) isUsed[edges[e].to] = true; // quiet: data-race
}

// Each thread has a row of counters to itself.
__global__ void countPrivately(const unsigned char* symbols, int* counts) {
  for (int k = 0; k < 100; ++k)
    counts[threadIdx.x * 256 + symbols[k * blockDim.x + threadIdx.x]] += 1; // quiet: data-race
}

__global__ void countPrivatelyByColumn(const unsigned char* symbols, int* out) {
  __shared__ int counts[16][64];
  for (int bin = 0; bin < 16; ++bin)
    counts[bin][threadIdx.x] = 0;
  for (int k = 0; k < 100; ++k)
    ++counts[symbols[k * 64 + threadIdx.x] & 15][threadIdx.x]; // quiet: data-race
  out[threadIdx.x] = counts[0][threadIdx.x];
}

// A block takes one token, and its threads take the columns of that token's row.
__global__ void decayEmbeddings(const int* tokens, float* table, const float* decay) {
  table[tokens[blockIdx.x] * 64 + threadIdx.x] *= 0.99f; // quiet: data-race
}

__global__ void integrateGroup(const int* members, float* position, const float* velocity, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) position[members[i]] += 0.01f * velocity[members[i]]; // quiet: data-race
}

void assemble(const Edge* edges, const unsigned char* symbols, float* x, float* v, int* counts, bool* isUsed, int count) {
  const int blocks = (count + 63) / 64;
  addFluxes<<<blocks, 64>>>(edges, x, count);
  addFluxesAtomically<<<blocks, 64>>>(edges, x, count);
  countDegreesInTwoSteps<<<blocks, 64>>>(edges, counts, count);
  markEndpoints<<<blocks, 64>>>(edges, isUsed, count);
  countPrivately<<<1, 64>>>(symbols, counts);
  countPrivatelyByColumn<<<1, 64>>>(symbols, counts);
  decayEmbeddings<<<count, 64>>>(counts, x, v);
  integrateGroup<<<blocks, 64>>>(counts, x, v, count);
}

// The grid is sized for the GPU and not for the list, so most of its blocks update nothing.
__global__ void dampListed(const int* order, float* velocity, int count) {
  for (int k = blockIdx.x * blockDim.x + threadIdx.x; k < count; k += gridDim.x * blockDim.x)
    velocity[order[k]] *= 0.5f; // quiet: data-race
}

void dampAll(const int* order) {
  float* velocity;
  cudaMalloc(&velocity, 1000 * sizeof(float));
  dampListed<<<432, 256>>>(order, velocity, 300);
}

// As many threads as elements, and each resets the one that it takes.
__global__ void measureListed(const int* order, int* lengths, const int* next, int count) {
  for (int k = threadIdx.x; k < count; k += blockDim.x) {
    const int node = order[k];
    lengths[node] = 0;
    for (int at = next[node]; at > 0; at = next[at]) ++lengths[node]; // quiet: data-race
  }
}

void measureAll(const int* order, const int* next) {
  int* lengths;
  cudaMalloc(&lengths, 64 * sizeof(int));
  measureListed<<<1, 64>>>(order, lengths, next, 64);
}
