// After one unit of time, each particle has moved by its velocity.
#include "Trial.h"

inline void describe(harness::Trial& trial,
                     void (*launch)(const float* x, const float* vx, float* trace, int n)) {
  const int n = trial.size(16'000'003);
  const auto x = trial.random(n), vx = trial.random(n);
  float* trace = trial.poisoned(n);
  trial.expect(trace, n, [=](size_t i) { return x[i] + vx[i]; }, 1e-4);
  trial.onLaunch(256 * 4 * sizeof(float) * n, [=] { launch(x.device, vx.device, trace, n); });
}
