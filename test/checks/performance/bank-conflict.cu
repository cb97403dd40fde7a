#define TX threadIdx.x
#define TY threadIdx.y
#define CELL ((blockIdx.x * blockDim.y + TY) * blockDim.x + TX)

// A column of a square tile, in a template.
template <typename T, int N>
__global__ void flip(T* v) {
  __shared__ T tile[N][N];
  tile[TY][TX] = v[CELL];
  __syncthreads();
  v[CELL] = tile[TX][TY]; // expect: warning bank-conflict "32-way bank conflict reading 'tile'; pad its rows to 33"
}

// The store conflicts, and there is no launch.
__global__ void flipOnStore(int* v) {
  __shared__ int tile[16][16];
  tile[TX][TY] = v[CELL]; // expect: warning bank-conflict "8-way"
  __syncthreads();
  v[CELL] = tile[TY][TX];
}

// Doubles take two wavefronts at best.
__global__ void flipDoubles(double* v) {
  __shared__ double tile[32][32];
  tile[TY][TX] = v[CELL];
  __syncthreads();
  v[CELL] = tile[TX][TY]; // expect: warning bank-conflict "32 wavefronts per request; 2 is possible"
}

// Bytes need four more to reach the next bank.
__global__ void flipBytes(char* v) {
  __shared__ char tile[32][128];
  tile[TY][TX] = v[CELL];
  __syncthreads();
  v[CELL] = tile[TX][TY]; // expect: warning bank-conflict "32-way"
}

// Dynamic memory behind an accessor.
struct Tile {
  float* cells;
  int width;
  __device__ float& at(int r, int c) { return cells[r * width + c]; }
};
__global__ void flipDynamic(float* v) {
  extern __shared__ float storage[];
  Tile tile{storage, (int)blockDim.x};
  tile.at(TY, TX) = v[CELL];
  __syncthreads();
  v[CELL] = tile.at(TX, TY); // expect: warning bank-conflict "32-way"
}

// The tile is a member of a shared struct.
struct Staging { float bias[32], tile[32][32]; };
__global__ void flipMember(float* v) {
  __shared__ Staging staging;
  staging.tile[TY][TX] = v[CELL];
  __syncthreads();
  v[CELL] = staging.tile[TX][TY]; // expect: warning bank-conflict "32-way"
}

// Two ways suffice in a loop.
__global__ void evenWords(float* v, int turns) {
  __shared__ float s[1024];
  for (int i = TX; i < 1024; i += blockDim.x) s[i] = v[i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < turns; ++k) sum += s[(2 * TX + 64 * k) % 1024]; // expect: warning bank-conflict "2-way"
  v[1024 + CELL] = sum;
}

// A row of counters for each thread.
__global__ void ownRows(float* v, int turns) {
  __shared__ float rows[128][32];
  for (int k = 0; k < turns; ++k) rows[TX][k % 32] = v[k * 128 + TX]; // expect: warning bank-conflict "rows to 33"
}

// One field of an array of structs.
struct Ray { float origin[3], direction[3], near, far; };
__global__ void farthest(float* v) {
  __shared__ Ray rays[128];
  rays[TX].far = v[CELL]; // expect: warning bank-conflict "8-way"
}

// The sweep of a work-efficient scan.
__global__ void sweep(float* v) {
  __shared__ float s[256];
  s[TX] = v[2 * blockIdx.x * 128 + TX], s[TX + 128] = v[(2 * blockIdx.x + 1) * 128 + TX];
  for (int active = 128, step = 1; active > 0; active >>= 1, step <<= 1) {
    __syncthreads();
    if (TX < active) s[step * (2 * TX + 2) - 1] += s[step * (2 * TX + 1) - 1]; // expect: warning bank-conflict
  }
}

// Padded by a template argument.
template <int Pad>
__global__ void flipPadded(float* v) {
  __shared__ float tile[32][32 + Pad];
  tile[TY][TX] = v[CELL];
  __syncthreads();
  v[CELL] = tile[TX][TY];
}

// Swizzled instead of padded.
__global__ void flipSwizzled(float* v) {
  __shared__ float tile[32][32];
  tile[TY][TX ^ TY] = v[CELL];
  __syncthreads();
  v[CELL] = tile[TX][TY ^ TX];
}

// Wide and narrow elements side by side.
template <typename T>
__global__ void reverse(T* v) {
  __shared__ T s[128];
  for (int turn = 0; turn < 8; ++turn) {
    s[TX] = v[CELL];
    __syncthreads();
    v[CELL] = s[127 - TX];
    __syncthreads();
  }
}

// A tiled product reads broadcasts and rows.
__global__ void product(float* v) {
  __shared__ float a[16][16], b[16][16];
  a[TY][TX] = b[TY][TX] = v[CELL];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += a[TY][k] * b[k][TX];
  v[CELL] = sum;
}

// The compiler merges this loop into one wide load.
__global__ void quads(float* v) {
  __shared__ float s[512];
  for (int i = TX; i < 512; i += 128) s[i] = v[i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 4; ++k) sum += s[4 * TX + k];
  v[512 + CELL] = sum;
}

// An odd stride, and float3.
__global__ void triples(float3* v) {
  __shared__ float3 s[128];
  s[TX] = v[CELL];
  __syncthreads();
  v[CELL] = s[(TX + 1) % 128];
}

// A histogram's bins are picked by data.
__global__ void histogram(const int* v, int n) {
  __shared__ int bins[1024];
  for (int i = TX; i < n; i += 128) bins[v[i] * 32 % 1024] = 1;
}

// One word for each warp, a bank apart.
__global__ void leaders(float* v) {
  __shared__ float s[128];
  if (TX % 32 == 0) s[TX] = v[CELL];
  __syncthreads();
  v[CELL] = s[TX / 32 * 32];
}

void launch(float* f, double* d, char* c, float3* f3, float4* f4, int* i, int turns) {
  const dim3 square(32, 32);
  flip<float, 32><<<4096, square>>>(f);
  flipDoubles<<<4096, square>>>(d);
  flipBytes<<<4096, square>>>(c);
  flipDynamic<<<4096, square, 32 * 32 * sizeof(float)>>>(f);
  flipMember<<<4096, square>>>(f);
  evenWords<<<4096, 128>>>(f, turns);
  ownRows<<<4096, 128>>>(f, turns);
  farthest<<<4096, 128>>>(f);
  sweep<<<4096, 128>>>(f);
  flipPadded<1><<<4096, square>>>(f);
  flipPadded<2><<<4096, square>>>(f); // Two ways, but outside a loop.
  flipSwizzled<<<4096, square>>>(f);
  reverse<<<4096, 128>>>(c);
  reverse<<<4096, 128>>>(d);
  reverse<<<4096, 128>>>(f4);
  product<<<4096, dim3(16, 16)>>>(f);
  quads<<<4096, 128>>>(f);
  triples<<<4096, 128>>>(f3);
  histogram<<<4096, 128>>>(i, turns);
  leaders<<<4096, 128>>>(f);
}
