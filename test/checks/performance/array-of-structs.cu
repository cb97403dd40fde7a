// args: --select array-of-structs,uncoalesced-access
#define FOR_EACH(i, n) \
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)

struct Star { float x, y, z, u, v, w, mass, age; };
typedef struct { double price, volume; long long time; int id, flags; } Trade;
struct Vec { float x, y, z; };
namespace physics {
struct Body { Vec at, speed; float mass, heat; };
}
template <typename T>
struct Cell { T density, pressure, energy, flux[5]; };
struct Pair { float re, im; };
struct Stars { float *x, *u; };
struct Settings { float gain, bias, low, high, pad[4]; };

class Account {
public:
  __device__ float balance() const { return balance_; }

private:
  float balance_;
  int history_[15];
};

template <typename T>
struct Span {
  T* items;
  int size;
  __device__ T& operator[](int i) const { return items[i]; }
};

// One field of eight.
__global__ void masses(const Star* stars, float* out, int n) {
  FOR_EACH(i, n) out[i] = stars[i].mass; // expect: warning array-of-structs "struct StarArrays { float* x;"
}

// Through a reference to the element.
__global__ void advance(Star* stars, int n) {
  FOR_EACH(i, n) {
    Star& star = stars[i];
    star.x += star.u; // expect: warning array-of-structs "using only x, u"
  }
}

// Through a pointer, to an unnamed struct with a typedef.
__global__ void prices(const Trade* trades, double* out, int n) {
  FOR_EACH(i, n) {
    const Trade* trade = trades + i;
    out[i] = trade->price; // expect: warning array-of-structs "'Trade'"
  }
}

// A nested struct in a namespace.
__global__ void heights(const physics::Body* bodies, float* out, int n) {
  FOR_EACH(i, n) out[i] = bodies[i].at.z; // expect: warning array-of-structs "Body"
}

// A copy of the whole struct, of which the compiler loads only the field that is used.
__global__ void ages(const Star* stars, float* out, int n) {
  FOR_EACH(i, n) {
    Star star = stars[i]; // expect: warning array-of-structs
    out[i] = star.age;
  }
}

// A template's struct.
template <typename T>
__global__ void compress(Cell<T>* cells, int n) {
  FOR_EACH(i, n) cells[i].pressure *= 2; // expect: warning array-of-structs
}

// A field of a base class.
struct Located { float x, y; };
struct Agent : Located { float goal[4], health, age; };
__global__ void stepEast(Agent* agents, int n) {
  FOR_EACH(i, n) agents[i].x += 1; // expect: warning array-of-structs "using only x"
}

// Through a getter.
__global__ void balances(const Account* accounts, float* out, int n) {
  FOR_EACH(i, n) out[i] = accounts[i].balance(); // expect: warning array-of-structs
}

// Through an accessor.
__global__ void cool(Span<physics::Body> bodies) {
  FOR_EACH(i, bodies.size) bodies[i].heat *= 0.5f; // expect: warning array-of-structs
}

// All eight fields are stored one by one.
__global__ void reset(Star* stars, int n) {
  FOR_EACH(i, n) {
    Star& s = stars[i];
    s.x = s.y = s.z = s.u = s.v = s.w = s.mass = s.age = i; // expect: warning array-of-structs "one by one"
  }
}

// Assigning a struct that is aligned to 4 bytes also stores them one by one.
__global__ void clone(Star* stars, Star model, int n) {
  FOR_EACH(i, n) stars[i] = model; // expect: warning array-of-structs "one by one"
}

// A global array, with no launch.
__device__ Star sky[1 << 20];
__global__ void grow() {
  FOR_EACH(i, 1 << 20) sky[i].age += 1; // expect: warning array-of-structs
}

// Every field is read.
__global__ void checksums(const Star* stars, float* out, int n) {
  FOR_EACH(i, n) {
    const Star& s = stars[i];
    out[i] = s.x + s.y + s.z + s.u + s.v + s.w + s.mass + s.age;
  }
}

// Every field is read by a helper that takes a copy.
__device__ float energyOf(physics::Body b) {
  return b.mass * (b.speed.x + b.speed.y + b.speed.z) + b.at.x + b.at.y + b.at.z + b.heat;
}
__global__ void energies(const physics::Body* bodies, float* out, int n) {
  FOR_EACH(i, n) out[i] = energyOf(bodies[i]);
}

// Three fields of three are read and stored.
__global__ void rotate(Vec* points, int n) {
  FOR_EACH(i, n) {
    Vec p = points[i];
    points[i] = {p.y, p.z, p.x};
  }
}

// Two fields of two.
__global__ void conjugate(const Pair* in, Pair* out, int n) {
  FOR_EACH(i, n) {
    out[i].re = in[i].re;
    out[i].im = -in[i].im;
  }
}

// Built-in vectors.
__global__ void vectors(const float2* a, const float3* b, float4* out, int n) {
  FOR_EACH(i, n) out[i] = make_float4(a[i].x + a[i].y, b[i].x, b[i].y, b[i].z);
}

// Some components of a built-in vector.
__global__ void planar(const float4* points, float* out, int n) {
  FOR_EACH(i, n) {
    float4 p = points[i];
    out[i] = p.x * p.y;
  }
}

// An aligned struct moves in one wide access.
struct alignas(16) Colour { float r, g, b, a; };
__global__ void copyColours(const Colour* in, Colour* out, int n) {
  FOR_EACH(i, n) out[i] = in[i];
}

// The struct of arrays.
__global__ void advanceArrays(Stars stars, int n) {
  FOR_EACH(i, n) stars.x[i] += stars.u[i];
}

// A struct for each block is a broadcast.
__global__ void amplify(const Settings* settings, float* v, int n) {
  FOR_EACH(i, n) v[i] *= settings[blockIdx.x].gain;
}

// All lanes walk the structs in step.
__global__ void pull(const Star* stars, float* force, int n) {
  FOR_EACH(i, n) {
    float sum = 0;
    for (int j = 0; j < n; ++j) sum += stars[j].mass;
    force[i] = sum;
  }
}

// Structs that data picks.
__global__ void lookUp(const Star* stars, const int* ids, float* out, int n) {
  FOR_EACH(i, n) out[i] = stars[ids[i]].mass;
}

// Lanes walk an array inside one struct.
struct Row { int id; float values[256]; };
__global__ void clearRows(Row* rows) { rows[blockIdx.x].values[threadIdx.x] = 0; }

template <typename T>
T* allocate(int n) {
  T* items;
  cudaMalloc(&items, n * sizeof(T));
  return items;
}

void launch(int n) {
  const int blocks = (n + 255) / 256;
  Star* stars = allocate<Star>(n);
  physics::Body* bodies = allocate<physics::Body>(n);
  float* out = allocate<float>(n);
  masses<<<blocks, 256>>>(stars, out, n);
  advance<<<blocks, 256>>>(stars, n);
  prices<<<blocks, 256>>>(allocate<Trade>(n), allocate<double>(n), n);
  heights<<<blocks, 256>>>(bodies, out, n);
  ages<<<blocks, 256>>>(stars, out, n);
  compress<<<blocks, 256>>>(allocate<Cell<double>>(n), n);
  stepEast<<<blocks, 256>>>(allocate<Agent>(n), n);
  balances<<<blocks, 256>>>(allocate<Account>(n), out, n);
  cool<<<blocks, 256>>>({bodies, n});
  reset<<<blocks, 256>>>(stars, n);
  clone<<<blocks, 256>>>(stars, {}, n);
  checksums<<<blocks, 256>>>(stars, out, n);
  energies<<<blocks, 256>>>(bodies, out, n);
  rotate<<<blocks, 256>>>(allocate<Vec>(n), n);
  conjugate<<<blocks, 256>>>(allocate<Pair>(n), allocate<Pair>(n), n);
  vectors<<<blocks, 256>>>(allocate<float2>(n), allocate<float3>(n), allocate<float4>(n), n);
  planar<<<blocks, 256>>>(allocate<float4>(n), out, n);
  copyColours<<<blocks, 256>>>(allocate<Colour>(n), allocate<Colour>(n), n);
  advanceArrays<<<blocks, 256>>>({out, allocate<float>(n)}, n);
  amplify<<<blocks, 256>>>(allocate<Settings>(blocks), out, n);
  pull<<<blocks, 256>>>(stars, out, n);
  lookUp<<<blocks, 256>>>(stars, allocate<int>(n), out, n);
  clearRows<<<n, 256>>>(allocate<Row>(n));
}
