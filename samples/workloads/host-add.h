// sum = x + y, on host arrays.
#include "Trial.h"

inline void describe(harness::Trial& trial,
                     void (*launch)(const float* x, const float* y, float* sum, int n)) {
  const int n = trial.size(16'000'003);
  const float* x = trial.onHost(trial.randomValues(n));
  const float* y = trial.onHost(trial.randomValues(n));
  float* sum = trial.onHost(std::vector<float>(n, NAN));
  trial.expect(sum, n, [=](size_t i) { return x[i] + y[i]; });
  trial.onLaunch(3 * sizeof(float) * n, [=] { launch(x, y, sum, n); });
}
