#include "gpu/Cards.h"

#include <algorithm>
#include <array>

namespace cudalint::gpu {
namespace {

constexpr std::array kCards{
    Card{"v100", "a V100", 70, 80, 1530, 900 * kReachedBandwidth, 6, 2, 1},
    Card{"t4", "a T4", 75, 40, 1590, 320 * kReachedBandwidth, 4, 2, 1.0 / 16},
    Card{"a100", "an A100", 80, 108, 1410, 2039 * kReachedBandwidth, 40, 2, 1},
    Card{"rtx3090", "an RTX 3090", 86, 82, 1695, 936 * kReachedBandwidth, 6, 4, 1.0 / 16},
    Card{"rtx4090", "an RTX 4090", 89, 128, 2520, 1008 * kReachedBandwidth, 72, 4, 1.0 / 16},
    Card{"l4", "an L4", 89, 58, 2040, 300 * kReachedBandwidth, 48, 4, 1.0 / 16},
    Card{"h100", "an H100", 90, 132, 1980, 3005, 50, 4, 2},
    Card{"h200", "an H200", 90, 132, 1980, 4250, 60, 4, 2},
    Card{"b200", "a B200", 100, 148, 1965, 8000 * kReachedBandwidth, 126, 4, 2},
    Card{"rtx5090", "an RTX 5090", 120, 170, 2410, 1792 * kReachedBandwidth, 96, 4, 1.0 / 16},
};

} // namespace

std::span<const Card> allCards() { return kCards; }

const Card* cardNamed(std::string_view name) {
  const auto* found = std::ranges::find(kCards, name, &Card::name);
  return found == kCards.end() ? nullptr : found;
}

const Card& cardFor(std::span<const unsigned> architectures) {
  if (architectures.empty()) return *cardNamed("h100");
  const Card* best = kCards.begin();
  for (const Card& card : kCards)
    if (card.architecture > best->architecture && card.architecture <= std::ranges::max(architectures))
      best = &card;
  return *best;
}

} // namespace cudalint::gpu
