// Columns of 24 levels.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const double* in, double* out, int n)) {
  constexpr size_t kLevels = 24;
  const size_t n = trial.size(250'007);
  const auto in = trial.random<double>(kLevels * n);
  double* out = trial.poisoned<double>(kLevels * n);
  trial.expect(out, kLevels * n, [=](size_t i) {
    double level[kLevels];
    for (size_t k = 0; k < kLevels; k++)
      level[k] = in[k * n + i % n];
    for (size_t k = 0; k <= i / n; k++) {
      double flow = 0;
      for (size_t m = 0; m < kLevels; m++)
        flow += level[m] / (static_cast<double>(k + m) + 1.5);
      level[k] = flow;
    }
    return level[i / n];
  });
  trial.onLaunch(2 * sizeof(double) * kLevels * n, [=] { launch(in.device, out, n); });
}
