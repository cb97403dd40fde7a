// A running checksum of each of 2048 interleaved streams.
#include "Trial.h"

#include <vector>

inline void describe(harness::Trial& trial, void (*launch)(const unsigned* in, unsigned* out, int length)) {
  const size_t streams = 2048, length = trial.size(6001), n = streams * length;
  const auto in = trial.random<unsigned>(n, 1 << 20);
  unsigned* out = trial.poisoned<unsigned>(n);
  std::vector<unsigned> states(n);
  for (size_t i = 0; i < n; i++) {
    unsigned word = in[i];
    for (int round = 0; round < 64; round++)
      word = (word ^ word >> 15) * 2654435761U;
    states[i] = (i < streams ? 0 : 31 * states[i - streams]) + word;
  }
  trial.expect(out, n, [=](size_t i) { return states[i]; });
  trial.onLaunch(2 * sizeof(unsigned) * n, [=] { launch(in.device, out, length); });
}
