// The same prices in either layout. Converting between them is not timed.
#include "Trial.h"

inline const before::Quote* asStructs(harness::Trial& trial, harness::Input<float> open,
                                      harness::Input<float> close, int n) {
  std::vector<before::Quote> quotes(n);
  for (int i = 0; i < n; i++) {
    quotes[i].open = open[i];
    quotes[i].close = close[i];
  }
  return trial.upload(std::move(quotes)).device;
}

template <class Layout>
void describe(harness::Trial& trial, void (*launch)(Layout quotes, float* out, int n)) {
  const int n = trial.size(16'000'003);
  const auto open = trial.random(n), close = trial.random(n);
  Layout quotes{};
  if constexpr (std::is_pointer_v<Layout>) {
    quotes = asStructs(trial, open, close, n);
  } else {
    quotes.open = open.device;
    quotes.close = close.device;
  }
  float* out = trial.poisoned(n);
  trial.expect(out, n, [=](size_t i) { return close[i] - open[i]; });
  trial.onLaunch(3 * sizeof(float) * n, [=] { launch(quotes, out, n); });
}
