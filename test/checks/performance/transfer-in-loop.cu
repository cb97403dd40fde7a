#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) do { if ((call) != cudaSuccess) abort(); } while (0)

constexpr int kCount = 1 << 20;
constexpr size_t kBytes = kCount * sizeof(float);
constexpr cudaMemcpyKind kUp = cudaMemcpyHostToDevice, kDown = cudaMemcpyDeviceToHost;

// Reads one buffer and updates another.
__global__ void addTo(const float* in, float* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) out[i] += in[i];
}
static void run(const float* in, float* out) { addTo<<<256, 256>>>(in, out, kCount); }
static float* onDevice() {
  float* memory;
  CHECK(cudaMalloc(&memory, kBytes));
  return memory;
}
void refill(float* host);

// Unchanged data from a vector; the turns are open.
void unchanged(int steps) {
  std::vector<float> host(kCount, 1.0f);
  float *in = onDevice(), *out = onDevice();
  while (steps-- > 0) {
    CHECK(cudaMemcpy(in, host.data(), kBytes, kUp)); // expect: warning transfer-in-loop "unchanged"
    run(in, out);
  }
}

// Progress is printed, but the data is not touched.
void withProgress(float* host, float* in, float* out) {
  for (int step = 0; step < 50; ++step) {
    cudaMemcpyAsync(in, host, kBytes, kUp); // expect: warning transfer-in-loop "4 MiB in each of 50"
    run(in, out);
    printf("%d\n", step);
  }
}

// The round trip is in a class's methods.
struct Mirror {
  std::vector<float> host = std::vector<float>(kCount);
  float* device = onDevice();
  void push() { cudaMemcpy(device, &host[0], kBytes, kUp); }
  void pull() { cudaMemcpy(&host[0], device, kBytes, kDown); }
};
void roundTrips(const float* in) {
  Mirror mirror;
  for (int step = 0; step < 1000; ++step) {
    mirror.push(); // expect: warning transfer-in-loop "and back"
    run(in, mirror.device);
    mirror.pull();
  }
}

// One wrapper, above its callers, serves two buffers.
void send(float* to, const float* from) { cudaMemcpy(to, from, kBytes, kUp); }
void wrapped(const float* weights, const float* biases, float* in, float* spare, float* out) {
  for (int step = 0; step < 100; ++step) {
    send(in, weights);   // expect: warning transfer-in-loop "'weights' is uploaded again"
    send(spare, biases); // expect: warning transfer-in-loop "'biases' is uploaded again"
    run(in, out);
  }
}

// Only the last download is read.
float lastOnly(const float* in, float* out) {
  float* host = new float[kCount];
  for (int step = 0; step < 100; ++step) {
    run(in, out);
    cudaMemcpy(host, out, kBytes, kDown); // expect: warning transfer-in-loop "never read"
  }
  return host[0];
}

// Element by element, and row by row.
void pieces(float* host, float* device, int n) {
  for (int i = 0; i < n; ++i)
    cudaMemcpy(&device[i], &host[i], sizeof(float), kUp); // expect: warning transfer-in-loop "tiny pieces"
  for (int row = 0; row < 4096; ++row)
    cudaMemcpy(host + row * 256, device + row * 256, 1024, kDown); // expect: warning transfer-in-loop "tiny pieces"
}

// The host writes new data, itself or by a call.
void newData(float* in, float* out, FILE* file) {
  std::vector<float> host(kCount);
  for (int step = 0; step < 100; ++step) {
    for (float& x : host) x = rand();
    cudaMemcpy(in, host.data(), kBytes, kUp);
    run(in, out);
  }
  for (int step = 0; step < 100; ++step) {
    refill(host.data());
    cudaMemcpy(in, host.data(), kBytes, kUp);
    run(in, out);
  }
  while (fread(host.data(), 1, kBytes, file) == kBytes) {
    cudaMemcpy(in, host.data(), kBytes, kUp);
    run(in, out);
  }
}

// New data now and then.
void occasional(float* host, float* in, float* out) {
  for (int step = 0; step < 64; ++step) {
    if (step % 4 == 3) refill(host);
    cudaMemcpy(in, host, kBytes, kUp);
    run(in, out);
  }
}

// The host changes the data between the trips.
void boundary(float* host, float* device) {
  for (int step = 0; step < 100; ++step) {
    cudaMemcpy(device, host, kBytes, kUp);
    run(device, device);
    cudaMemcpy(host, device, kBytes, kDown);
    host[0] = 0;
  }
}

// The host reads the result now and then, or only a flag.
void watched(const float* in, float* out) {
  std::vector<float> host(kCount);
  for (int step = 0; step < 100; ++step) {
    run(in, out);
    if (step % 10 != 0) continue;
    cudaMemcpy(host.data(), out, kBytes, kDown);
    printf("%f\n", host[7]);
  }
  for (float error = 1; error > 0.01f;) {
    run(in, out);
    cudaMemcpy(&error, out, sizeof error, kDown);
  }
}

// Large batches.
void batches(float* host, float* in, float* out) {
  for (int batch = 0; batch < 64; ++batch) {
    cudaMemcpy(in, host + batch * kCount, kBytes, kUp);
    run(in, out);
  }
}

// The copy restores what the kernel overwrote, or stays on the device.
void restoring(float* host, float* in, float* out) {
  for (int trial = 0; trial < 100; ++trial) {
    cudaMemcpy(out, host, kBytes, kUp);
    run(in, out);
    cudaMemcpy(in, out, kBytes, cudaMemcpyDeviceToDevice);
  }
}
