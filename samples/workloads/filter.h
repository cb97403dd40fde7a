// A filter of 32 taps. The input is 31 samples longer than the output.
#include "Trial.h"

inline void describe(harness::Trial& trial,
                     void (*launch)(const float* in, const float* taps, float* out, int n)) {
  const int n = trial.size(30'000'001), length = 32;
  const auto in = trial.random(n + length - 1), taps = trial.random(length);
  float* out = trial.poisoned(n);
  trial.expect(out, n, [=](size_t i) {
    double sum = 0;
    for (int k = 0; k < length; k++)
      sum += double{taps[k]} * in[i + k];
    return sum;
  });
  trial.onLaunch(2 * sizeof(float) * n, [=] { launch(in.device, taps.device, out, n); });
}
