// Rows drawn at random from a table of 512 MB.
#include "Trial.h"

#include <numeric>

inline void describe(harness::Trial& trial,
                     void (*launch)(const float* table, const int* rows, float* out, int n)) {
  const size_t n = trial.size(500'009), height = 1'000'000, width = before::WIDTH;
  const auto table = trial.random(height * width);
  const auto rows = trial.random<int>(n, height);
  float* out = trial.poisoned(n);
  trial.expect(out, n, [=](size_t i) {
    const float* row = table.host + rows[i] * width;
    return std::accumulate(row, row + width, 0.0);
  });
  trial.onLaunch(sizeof(float) * (width + 2) * n, [=] { launch(table.device, rows.device, out, n); });
}
