#include <utility>
#include <vector>

__global__ void clear(float* v) { v[threadIdx.x] = 0; }
__global__ void clearIf(float* v, bool wanted) { if (wanted) v[threadIdx.x] = 0; }
__global__ void sample(cudaTextureObject_t texture, float* out) { *out = tex1Dfetch<float>(texture, 0); }
float* device() {
  float* p;
  cudaMalloc(&p, 128);
  return p;
}

void launches() {
  float* v = device();
  cudaFree(v);
  clear<<<1, 32>>>(v); // expect: error use-after-free "the kernel 'clear' uses 'v' after it was freed"
}

void passesWithoutUse() {
  float* v = device();
  cudaFree(v);
  clearIf<<<1, 32>>>(v, false); // quiet: use-after-free
}

void copiesThroughAlias(float* host) {
  float *v = device(), *tail = v + 8;
  cudaFree(v);
  cudaMemcpy(host, tail, 4, cudaMemcpyDeviceToHost); // expect: error use-after-free
}

float readsPinned() {
  float* host;
  cudaMallocHost(&host, 4);
  cudaFreeHost(host);
  return *host; // expect: error use-after-free "the host uses"
}

void freesTwice(float* v) {
  cudaFree(v);
  cudaFree(v); // expect: error use-after-free "freed twice"
}

void freesInEachTurn() {
  float* v = device();
  for (int step = 0; step < 100; ++step) {
    clear<<<1, 32>>>(v); // expect: error use-after-free
    cudaFree(v);
  }
}

void freesInLastTurn(int steps) {
  float* v = device();
  for (int step = 0; step < steps; ++step) {
    clear<<<1, 32>>>(v); // quiet: use-after-free
    if (step == steps - 1) cudaFree(v);
  }
}

void freesOnFailure(bool failed) {
  float* v = device();
  if (failed) {
    cudaFree(v);
    return;
  }
  clear<<<1, 32>>>(v); // quiet: use-after-free
  cudaFree(v);         // quiet: use-after-free
}

void allocatesAgain() {
  float* v = device();
  cudaFree(v);
  cudaMalloc(&v, 256);
  clear<<<1, 32>>>(v); // quiet: use-after-free
}

float* shared;
void grow();
void replacedElsewhere() {
  shared = device();
  cudaFree(shared);
  grow();
  clear<<<1, 32>>>(shared); // quiet: use-after-free
}

void mayThrow();
void freesInHandler() {
  float* v = device();
  try {
    mayThrow();
    cudaFree(v);
  } catch (...) {
    cudaFree(v); // quiet: use-after-free
  }
}

void destroyedStream(float* v) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);
  clear<<<1, 32, 0, stream>>>(v); // expect: error use-after-free "'stream' after it was destroyed"
}

struct Copyable {
  float* data = device();
  ~Copyable() { cudaFree(data); } // expect: error use-after-free "freed twice"
};
static void byValue(Copyable array) { clear<<<1, 32>>>(array.data); }
void copiesOwner() {
  Copyable array;
  byValue(array);
}

struct Owner {
  float* data = device();
  Owner() = default;
  Owner(Owner&& other) : data(other.data) { other.data = nullptr; }
  ~Owner() { cudaFree(data); } // quiet: use-after-free
};
static void consume(Owner array) { clear<<<1, 32>>>(array.data); }
void movesOwner() {
  Owner array;
  consume(std::move(array));
}
void movesIntoVector(std::vector<Owner>& all) {
  float* v;
  {
    Owner array;
    v = array.data;
    all.push_back(std::move(array));
  }
  clear<<<1, 32>>>(v); // quiet: use-after-free
}

// It is built in its caller's place, so no copy is destroyed.
struct Returned {
  float* data = device();
  ~Returned() { cudaFree(data); } // quiet: use-after-free
};
static Returned make() {
  Returned array;
  return array;
}
void usesReturned() {
  Returned array = make();
  clear<<<1, 32>>>(array.data); // quiet: use-after-free
}

void textures(const cudaResourceDesc* what, const cudaTextureDesc* how, float* out, cudaStream_t stream) {
  cudaTextureObject_t early, late;
  cudaCreateTextureObject(&early, what, how, nullptr);
  cudaCreateTextureObject(&late, what, how, nullptr);
  sample<<<1, 1, 0, stream>>>(early, out);
  sample<<<1, 1, 0, stream>>>(late, out);
  cudaDestroyTextureObject(early); // expect: warning use-after-free "may still sample it"
  cudaStreamSynchronize(stream);
  cudaDestroyTextureObject(late);         // quiet: use-after-free
  sample<<<1, 1, 0, stream>>>(late, out); // expect: error use-after-free
}
