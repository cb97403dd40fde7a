// Interleaved samples of 64 channels, each times its channel's weight.
#include "Trial.h"

inline void describe(harness::Trial& trial,
                     void (*launch)(const float* in, const float* weights, float* out, int n)) {
  const int n = trial.size(30'000'001), channels = 64;
  const auto in = trial.random(n), weights = trial.random(channels);
  float* out = trial.poisoned(n);
  trial.expect(out, n, [=](size_t i) { return in[i] * weights[i % channels]; });
  trial.onLaunch(2 * sizeof(float) * n, [=] { launch(in.device, weights.device, out, n); });
}
