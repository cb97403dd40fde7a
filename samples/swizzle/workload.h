// The dot products of each pair of rows, in a batch of 32 x 32 matrices.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const float* in, float* out, int matrices)) {
  const size_t matrices = trial.size(12'001), n = 1024 * matrices;
  const auto in = trial.random(n);
  float* out = trial.poisoned(n);
  auto dot = [=](size_t i) {
    double sum = 0;
    for (size_t k = 0; k < 32; k++)
      sum += in[i / 32 * 32 + k] * in[i / 1024 * 1024 + i % 32 * 32 + k];
    return sum;
  };
  trial.expect(out, n, dot, 1e-4);
  trial.onLaunch(2 * sizeof(float) * n, [=] { launch(in.device, out, matrices); });
}
