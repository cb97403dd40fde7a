// Reverses each run of 128 values.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const float* in, float* out, int runs)) {
  const size_t runs = trial.size(4096), n = runs * 128;
  const auto in = trial.random(n);
  float* out = trial.poisoned(n);
  trial.expect(out, n, [=](size_t i) { return in[i ^ 127]; });
  trial.onLaunch(2 * sizeof(float) * n, [=] { launch(in.device, out, runs); });
}
