// 256 steps of v = v * a + b, checked against their closed form.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const float* in, float* out, int n)) {
  const int n = trial.size(16'000'003);
  const auto in = trial.random(n);
  float* out = trial.poisoned(n);
  auto evolved = [=](size_t i) {
    const double a = i % 2 == 0 ? 0.99f : 1.001f, b = i % 2 == 0 ? 0.005f : 0.002f, fixed = b / (1 - a);
    return fixed + (in[i] - fixed) * pow(a, 256);
  };
  trial.expect(out, n, evolved, 1e-4);
  trial.onLaunch(2 * sizeof(float) * n, [=] { launch(in.device, out, n); });
}
