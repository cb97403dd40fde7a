// Ten steps on an array in pageable host memory.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(float* host, int n, int steps)) {
  const int n = trial.size(24'000'001), steps = 10;
  const auto values = trial.randomValues(n);
  const float* start = trial.onHost(values);
  float* data = trial.onHost(values);
  trial.expect(data, n, [=](size_t i) { return 1 - (1 - start[i]) * pow(0.9, steps); });
  trial.onLaunch(2 * sizeof(float) * n, [=] { launch(data, n, steps); });
}
