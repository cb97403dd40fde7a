// An image with packed rows before, and padded ones after. The padding must stay as it is.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(float* image, int height)) {
  const size_t height = trial.size(30'001), width = before::WIDTH;
  const size_t pitch = launch == after::launch ? after::PITCH : width;
  const auto image = trial.random(height * pitch);
  trial.expect(image.device, height * pitch,
               [=](size_t i) { return image[i] + (i % pitch < width ? 0.25 : 0); });
  trial.onLaunch(2 * sizeof(float) * height * width, [=] { launch(image.device, height); });
}
