// y += x, on device arrays.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const float* x, float* y, int n)) {
  const int n = trial.size(30'000'001);
  const auto x = trial.random(n), y = trial.random(n);
  trial.expect(y.device, n, [=](size_t i) { return x[i] + y[i]; });
  trial.onLaunch(3 * sizeof(float) * n, [=] { launch(x.device, y.device, n); });
}
