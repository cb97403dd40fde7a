// The largest value of an array.
#include "Trial.h"

#include <algorithm>

inline void describe(harness::Trial& trial, void (*launch)(const int* in, int* most, int n)) {
  const int n = trial.size(30'000'001);
  const auto in = trial.random<int>(n, 1e9);
  int* most = trial.poisoned<int>(1);
  trial.expect(most, 1, [=](size_t) { return *std::max_element(in.host, in.host + n); });
  trial.onLaunch(sizeof(int) * n, [=] { launch(in.device, most, n); });
}
