#pragma once

#include <functional>
#include <vector>

namespace harness {

/// Each job's times in milliseconds, by CUDA events, after warm-up and with nothing of its data in L2.
/// The jobs take turns, so that a drift in the card's clocks reaches all alike.
std::vector<std::vector<float>> timeInTurns(const std::vector<std::function<void()>>& jobs);

} // namespace harness
