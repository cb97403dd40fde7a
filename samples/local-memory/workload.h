// 32 votes on each item, among 8 labels.
#include "Trial.h"

inline void describe(harness::Trial& trial, void (*launch)(const int* votes, int* most, int voters, int n)) {
  const size_t n = trial.size(1'000'003), voters = 32, labels = 8;
  const auto votes = trial.random<int>(voters * n, labels);
  int* most = trial.poisoned<int>(n);
  trial.expect(most, n, [=](size_t i) {
    int counts[labels] = {}, best = 0;
    for (size_t voter = 0; voter < voters; voter++)
      best = std::max(best, ++counts[votes[voter * n + i]]);
    return best;
  });
  trial.onLaunch(sizeof(int) * (voters + 1) * n, [=] { launch(votes.device, most, voters, n); });
}
