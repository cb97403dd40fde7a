static float* device() {
  float* p;
  cudaMalloc(&p, 128);
  return p;
}

__global__ void copyOut(const float* v, float* out) { out[threadIdx.x] = v[threadIdx.x]; } // expect: error uninitialized-global "reads 'input'"
void forgetsUpload(float* out) {
  float* input = device();
  copyOut<<<1, 32>>>(input, out);
}

__global__ void addUp(float* sum) { atomicAdd(sum, 1.0f); } // expect: error uninitialized-global "clear it with cudaMemset"
void forgetsClear() { addUp<<<1, 32>>>(device()); }

__global__ void bump(float* v) { v[threadIdx.x] += 1; } // expect: error uninitialized-global
void accumulates() { bump<<<1, 32>>>(device()); }

__global__ void countLarge(const float* v, float* count) {
  if (v[threadIdx.x] > 1) atomicAdd(count, 1.0f); // expect: warning uninitialized-global "the data"
}
void counts(const float* v) { countLarge<<<1, 32>>>(v, device()); }

__global__ void use(const float* v, float* out) { out[threadIdx.x] = v[threadIdx.x]; } // quiet: uninitialized-global
__global__ void fill(float* v) { v[threadIdx.x] = 1; }
void load(float*);
void writtenFirst(const float* host, float* out) {
  float *copied = device(), *set = device(), *computed = device(), *loaded = device(), *rows = device();
  cudaMemcpy(copied, host, 128, cudaMemcpyHostToDevice);
  cudaMemset(set, 0, 128);
  fill<<<1, 32>>>(computed);
  load(loaded);
  cudaMemset2D(rows, 64, 0, 64, 2);
  use<<<1, 32>>>(copied, out);
  use<<<1, 32>>>(set, out);
  use<<<1, 32>>>(computed, out);
  use<<<1, 32>>>(loaded, out);
  use<<<1, 32>>>(rows, out);
}

float* table;
void loadTable();
void writtenThroughGlobal(float* out) {
  table = device();
  loadTable();
  use<<<1, 32>>>(table, out);
}

void writtenEitherWay(float* out, bool first) {
  float *a = device(), *b = device();
  fill<<<1, 32>>>(first ? a : b);
  if (first) use<<<1, 32>>>(a, out);
}

void writtenInAnEarlierTurn(float* out) {
  float* v = device();
  for (int step = 0; step < 100; ++step) {
    if (step > 50) use<<<1, 32>>>(v, out);
    if (step == 10) fill<<<1, 32>>>(v);
  }
}

void writtenBeforeGraphRuns(float* out, cudaStream_t stream, cudaGraph_t* graph) {
  float* v = device();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  use<<<1, 32, 0, stream>>>(v, out);
  cudaStreamEndCapture(stream, graph);
  cudaMemset(v, 0, 128);
}

__global__ void clearsItself(float* sum) {
  if (threadIdx.x == 0) *sum = 0;
  __syncthreads();
  atomicAdd(sum, 1.0f); // quiet: uninitialized-global
}
__global__ void blend(float* v, bool keeps) { v[threadIdx.x] = keeps ? v[threadIdx.x] + 1 : 1; } // quiet: uninitialized-global
__global__ void publish(float* v) { atomicExch(v, 1.0f); } // quiet: uninitialized-global
void needsNothing() {
  clearsItself<<<1, 32>>>(device());
  blend<<<1, 32>>>(device(), false);
  publish<<<1, 1>>>(device());
}
