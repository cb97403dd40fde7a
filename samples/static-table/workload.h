// Two letters in each word.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const int* letters, int* scores, int n)) {
  static constexpr int worth[32] = {1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 9, 1, 1, 1, 1, 4, 4, 8};
  const size_t n = trial.size(30'000'001);
  const auto letters = trial.random<int>(n, 32 * 32);
  int* scores = trial.poisoned<int>(n);
  trial.expect(scores, n, [=](size_t i) { return worth[letters[i] % 32] + worth[letters[i] / 32]; });
  trial.onLaunch(2 * sizeof(int) * n, [=] { launch(letters.device, scores, n); });
}
