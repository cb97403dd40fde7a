// A count that a float holds exactly, in any order.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const float* in, float* total, int n)) {
  const int n = trial.size(4'000'003);
  const auto in = trial.random(n);
  float* total = trial.poisoned(1);
  int count = 0;
  for (int i = 0; i < n; i++)
    count += in[i] > 0.5f;
  trial.expect(total, 1, [=](size_t) { return count; });
  trial.onLaunch(sizeof(float) * n, [=] { launch(in.device, total, n); });
}
