// The least of every 32 values; the last group is short.
#include "Trial.h"

#include <algorithm>

inline void describe(harness::Trial& trial, void (*launch)(const float* in, float* out, int n)) {
  const size_t n = trial.size(100'003), groups = (n + 31) / 32;
  const auto in = trial.random(n);
  float* out = trial.poisoned(groups);
  auto least = [=](size_t i) {
    return *std::min_element(in.host + 32 * i, in.host + std::min(32 * i + 32, n));
  };
  trial.expect(out, groups, least, 0);
  trial.onLaunch(sizeof(float) * (n + groups), [=] { launch(in.device, out, n); });
}
