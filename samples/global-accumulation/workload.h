// The column sums of a wide matrix, added to earlier totals.
#include "Trial.h"

inline void describe(harness::Trial& trial,
                     void (*launch)(const float* matrix, float* totals, int rows, int cols)) {
  const size_t rows = 256, cols = trial.size(250'007);
  const auto matrix = trial.random(rows * cols), totals = trial.random(cols);
  trial.expect(totals.device, cols, [=](size_t col) {
    double sum = totals[col];
    for (size_t row = 0; row < rows; row++)
      sum += matrix[row * cols + col];
    return sum;
  });
  trial.onLaunch(sizeof(float) * (rows + 2) * cols,
                 [=] { launch(matrix.device, totals.device, rows, cols); });
}
