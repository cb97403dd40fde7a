// 64 steps of v = v * 0.99 + 0.005, checked against their closed form.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const float* in, float* out, int n)) {
  const int n = trial.size(30'000'001);
  const auto in = trial.random(n);
  float* out = trial.poisoned(n);
  trial.expect(out, n, [=](size_t i) { return 0.5 + (in[i] - 0.5) * pow(0.99, 64); });
  trial.onLaunch(2 * sizeof(float) * n, [=] { launch(in.device, out, n); });
}
