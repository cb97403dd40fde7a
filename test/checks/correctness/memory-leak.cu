#include <memory>
#include <stdlib.h>
#include <vector>

__global__ void clear(float* v) { v[threadIdx.x] = 0; }
static float* device() {
  float* p;
  cudaMalloc(&p, 128);
  return p;
}

void scratch() {
  float* v = device(); // expect: warning memory-leak "'v' is lost each time 'scratch' runs"
  clear<<<1, 32>>>(v);
}

void frees() {
  float* v = device(); // quiet: memory-leak
  clear<<<1, 32>>>(v);
  cudaFree(v);
}

void returnsEarly(bool failed) {
  float* v = device(); // quiet: memory-leak
  if (failed) return;
  cudaFree(v);
}

void freesOnlyTheLast(int frames) {
  float* v = nullptr;
  for (int frame = 0; frame < frames; ++frame) {
    cudaMalloc(&v, 128); // expect: warning memory-leak "in each turn of the loop"
    clear<<<1, 32>>>(v);
  }
  cudaFree(v);
}

void growsInLoop(const int* sizes, int count) {
  float* v = nullptr;
  for (int i = 0, room = 0; i < count; ++i) {
    if (sizes[i] > room) {
      cudaFree(v);
      cudaMalloc(&v, room = sizes[i]); // quiet: memory-leak
    }
    clear<<<1, 32>>>(v);
  }
  cudaFree(v);
}

void allocatesOnce(int steps) {
  float* v = nullptr;
  for (int step = 0; step < steps; ++step) {
    if (!v) cudaMalloc(&v, 128); // quiet: memory-leak
    clear<<<1, 32>>>(v);
  }
  cudaFree(v);
}

float* returned() { return device(); }                                   // quiet: memory-leak
void toCaller(float** out) { cudaMalloc(out, 128); }                     // quiet: memory-leak
void toReference(float*& out) { out = device(); }                        // quiet: memory-leak
void toVector(std::vector<float*>& all) { all.push_back(device()); }     // quiet: memory-leak
void adopt(float*);
void toOtherFile() { adopt(device()); } // quiet: memory-leak

void cached() {
  static float* v = nullptr;
  if (!v) cudaMalloc(&v, 128); // quiet: memory-leak
  clear<<<1, 32>>>(v);
}

struct Release {
  void operator()(float* p) const { cudaFree(p); }
};
void owned() {
  std::unique_ptr<float, Release> v(device()); // quiet: memory-leak
  clear<<<1, 32>>>(v.get());
}

void endsTheProgram() {
  clear<<<1, 32>>>(device()); // quiet: memory-leak
  exit(0);
}

void swapsInLoop(int steps) {
  float *from = device(), *to = device(); // quiet: memory-leak
  for (int step = 0; step < steps; ++step) {
    clear<<<1, 32>>>(to);
    float* old = from;
    from = to;
    to = old;
  }
  cudaFree(from);
  cudaFree(to);
}

int main() {
  float* held = device(); // quiet: memory-leak
  float* parts[16];
  for (float*& part : parts) cudaMalloc(&part, 128); // quiet: memory-leak
  for (int frame = 0; frame < 100; ++frame) {
    float* v;
    cudaMallocManaged(&v, 128); // expect: warning memory-leak "in each turn"
    clear<<<1, 32>>>(v);
  }
  clear<<<1, 32>>>(held);
}
