// A counted loop gives a vector its size, and a sum its value.
#include <vector>

constexpr auto kUp = cudaMemcpyHostToDevice;
float* room(int count) {
  float* p;
  cudaMalloc(&p, count * sizeof(float));
  return p;
}

void pushes() {
  std::vector<float> v;
  for (int i = 0; i < 300; ++i) v.push_back(i);
  cudaMemcpy(room(300), v.data(), v.size() * sizeof(float), kUp); // quiet: copy-size
  cudaMemcpy(room(299), v.data(), v.size() * sizeof(float), kUp); // expect: error copy-size "1200 bytes"
}

void counts(const float* host) {
  int count = 1;
  for (int i = 0; i <= 99; i += 3) count += 2;
  cudaMemcpy(room(69), host, count * sizeof(float), kUp); // quiet: copy-size
  cudaMemcpy(room(68), host, count * sizeof(float), kUp); // expect: error copy-size
}

void takesFewer(const float* host, const bool* flags) {
  int some = 0, untilFound = 0, skipping = 0, shrinking = 0;
  for (int i = 0; i < 300; ++i)
    if (flags[i]) ++some;
  for (int i = 0; i < 300; ++i) {
    ++untilFound;
    if (flags[i]) break;
  }
  for (int i = 0; i < 300; ++i) ++skipping, ++i;
  for (int i = 0, end = 300; i < end; ++i) ++shrinking, --end;
  cudaMemcpy(room(200), host, some * sizeof(float), kUp);       // quiet: copy-size
  cudaMemcpy(room(200), host, untilFound * sizeof(float), kUp); // quiet: copy-size
  cudaMemcpy(room(200), host, skipping * sizeof(float), kUp);   // quiet: copy-size
  cudaMemcpy(room(200), host, shrinking * sizeof(float), kUp);  // quiet: copy-size
}
