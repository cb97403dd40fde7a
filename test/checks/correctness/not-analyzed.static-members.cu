// nvcc takes a static constant for one, through whatever object it is named.
// args: --select not-analyzed,out-of-bounds
struct Shape {
  static constexpr int kWidth = 64;
  int height;
};

template <class Of> struct View {
  const Of& shape;
  __device__ void fill(int* out) const {
    constexpr int kHalf = shape.kWidth / 2;
    __shared__ int row[kHalf];
    row[threadIdx.x] = 1; // expect: error out-of-bounds
    __syncthreads();
    out[threadIdx.x] = row[0];
  }
};
__global__ void throughReference(Shape shape, int* out) { View<Shape>{shape}.fill(out); } // quiet: not-analyzed

__global__ void throughPointer(const Shape* shape, int* out) { // quiet: not-analyzed
  constexpr int kWidth = shape->kWidth;
  out[threadIdx.x] = kWidth;
}

__global__ void notConstant(const Shape* shape, int* out) { // status: skipped // expect: warning not-analyzed
  constexpr int kHeight = shape->height;
  out[threadIdx.x] = kHeight;
}

void run(Shape shape, int* out) { throughReference<<<1, 64>>>(shape, out); }
