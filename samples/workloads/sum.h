// The sum of a device array, left on the device or returned to the host.
#include "Trial.h"

#include <numeric>

template <class T>
const T* expectSum(harness::Trial& trial, const T* total, int n) {
  const auto in = trial.random<T>(n, 16);
  trial.expect(total, 1, [=](size_t) { return std::accumulate(in.host, in.host + n, 0.0); });
  return in.device;
}

template <class T>
void describe(harness::Trial& trial, void (*launch)(const T* in, T* total, int n)) {
  const int n = trial.size(30'000'001);
  T* total = trial.poisoned<T>(1);
  const T* in = expectSum(trial, total, n);
  trial.onLaunch(sizeof(T) * n, [=] { launch(in, total, n); });
}

inline void describe(harness::Trial& trial, int (*launch)(const int* in, int n)) {
  const int n = trial.size(30'000'001);
  int* total = trial.onHost(std::vector{-1});
  const int* in = expectSum(trial, total, n);
  trial.onLaunch(sizeof(int) * n, [=] { *total = launch(in, n); });
}
