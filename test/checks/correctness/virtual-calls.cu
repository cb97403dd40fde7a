// A virtual call goes where the object's dynamic type sends it.
// args: --select correctness

struct Layout {
  __device__ virtual int slotOf(int thread) const { return thread; }
};
struct PaddedLayout : Layout {
  __device__ int slotOf(int thread) const override { return thread + thread / 32; }
};
struct NamedPaddedLayout : PaddedLayout {
  int name = 0;
};

__global__ void stageWithRoom(float* x) {
  __shared__ float slots[66];
  const PaddedLayout padded;
  const Layout* layout = &padded;
  slots[layout->slotOf(threadIdx.x)] = x[threadIdx.x]; // quiet: out-of-bounds, data-race
  __syncthreads();
  x[threadIdx.x] = slots[64]; // quiet: uninitialized-shared
}

__global__ void stageWithoutRoom(float* x) {
  __shared__ float slots[64];
  const NamedPaddedLayout padded;
  const Layout* layout = &padded;
  slots[layout->slotOf(threadIdx.x)] = x[threadIdx.x]; // expect: error out-of-bounds
  __syncthreads();
  x[threadIdx.x] = slots[0];
}

void stage(float* x) {
  stageWithRoom<<<1, 64>>>(x);
  stageWithoutRoom<<<1, 64>>>(x);
}

// Two instantiations have the same place in their vtables, and neither overrides the other.
template <class T>
struct Source {
  T value;
  __device__ virtual void take(T& into) const { into = value; } // quiet: out-of-bounds
};

__global__ void makeSources(Source<int>** narrow, Source<int4>** wide) {
  *narrow = new Source<int>;
  *wide = new Source<int4>;
}

__global__ void takeNarrow(Source<int>** source, int* out) {
  int value;
  (*source)->take(value);
  out[threadIdx.x] = value;
}
