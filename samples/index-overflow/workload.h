// Fills just over 4 GiB. Only the two ends are read back.
#include "Trial.h"

inline void describe(harness::Trial& trial,
                     void (*launch)(unsigned char* bytes, unsigned char value, size_t n)) {
  const size_t n = (size_t{1} << 32) + 100'003, end = 1'000'000;
  const auto value = trial.randomValues<unsigned char>(1, 255).front();
  auto* bytes = trial.poisoned<unsigned char>(n);
  for (const auto* part : {bytes, bytes + n - end})
    trial.expect(part, end, [=](size_t) { return value; });
  trial.onLaunch(n, [=] { launch(bytes, value, n); });
}
