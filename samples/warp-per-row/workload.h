// A tall matrix times a vector.
#include "Trial.h"

inline void describe(harness::Trial& trial,
                     void (*launch)(const float* matrix, const float* x, float* y, int rows, int cols)) {
  const size_t rows = trial.size(30'001), cols = 1000;
  const auto matrix = trial.random(rows * cols), x = trial.random(cols);
  float* y = trial.poisoned(rows);
  trial.expect(y, rows, [=](size_t row) {
    double sum = 0;
    for (size_t col = 0; col < cols; col++)
      sum += double{matrix[row * cols + col]} * x[col];
    return sum;
  });
  trial.onLaunch(sizeof(float) * rows * cols, [=] { launch(matrix.device, x.device, y, rows, cols); });
}
