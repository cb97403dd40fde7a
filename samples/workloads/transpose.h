// The transpose of an n x n matrix.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const float* in, float* out, int n)) {
  // Rows start on sector boundaries, but the last tiles are not full.
  const size_t n = trial.size(8200);
  const auto in = trial.random(n * n);
  float* out = trial.poisoned(n * n);
  trial.expect(out, n * n, [=](size_t i) { return in[i % n * n + i / n]; }, 0);
  trial.onLaunch(2 * sizeof(float) * n * n, [=] { launch(in.device, out, n); });
}
