// The sum of two n x n matrices.
#include "Trial.h"

inline void describe(harness::Trial& trial,
                     void (*launch)(const float* a, const float* b, float* sum, int n)) {
  const size_t n = trial.size(5001);
  const auto a = trial.random(n * n), b = trial.random(n * n);
  float* sum = trial.poisoned(n * n);
  trial.expect(sum, n * n, [=](size_t i) { return a[i] + b[i]; });
  trial.onLaunch(3 * sizeof(float) * n * n, [=] { launch(a.device, b.device, sum, n); });
}
