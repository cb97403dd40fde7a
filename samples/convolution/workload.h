// A square filter over an image with zeros around it.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const float* in, const float* filter, float* out,
                                                           int width, int height)) {
  const int width = 5003, height = trial.size(4099), radius = before::RADIUS, side = before::SIDE;
  const size_t pixels = static_cast<size_t>(width) * height;
  const auto in = trial.random(pixels), filter = trial.random(side * side);
  float* out = trial.poisoned(pixels);
  trial.expect(out, pixels, [=](size_t pixel) {
    const int left = static_cast<int>(pixel % width) - radius, top = static_cast<int>(pixel / width) - radius;
    double sum = 0;
    for (int v = std::max(top, 0); v < top + side && v < height; v++)
      for (int u = std::max(left, 0); u < left + side && u < width; u++)
        sum += double{filter[(v - top) * side + u - left]} * in[v * width + u];
    return sum;
  });
  trial.onLaunch(2 * sizeof(float) * pixels, [=] { launch(in.device, filter.device, out, width, height); });
}
