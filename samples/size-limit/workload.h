// More rows than a grid has blocks along y.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(float* table, int rows)) {
  const size_t rows = 100'003, n = rows * 256;
  const auto table = trial.random(n);
  trial.expect(table.device, n, [=](size_t i) { return table[i] * 0.5f; });
  trial.onLaunch(2 * sizeof(float) * n, [=] { launch(table.device, rows); });
}
