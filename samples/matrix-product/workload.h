// c = a * b. The depth is small so that the CPU can check every element.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const float* a, const float* b, float* c, int rows,
                                                           int cols, int depth)) {
  const size_t rows = trial.size(5003), cols = 4099, depth = 251;
  const auto a = trial.random(rows * depth), b = trial.random(depth * cols);
  float* c = trial.poisoned(rows * cols);
  trial.expect(c, rows * cols, [=](size_t i) {
    const size_t row = i / cols, col = i % cols;
    double sum = 0;
    for (size_t k = 0; k < depth; k++)
      sum += double{a[row * depth + k]} * b[k * cols + col];
    return sum;
  });
  const size_t elements = rows * depth + depth * cols + rows * cols;
  trial.onLaunch(sizeof(float) * elements, [=] { launch(a.device, b.device, c, rows, cols, depth); });
}
