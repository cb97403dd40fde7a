#include "model/results/Timing.h"

#include <llvm/Support/FormatVariadic.h>

#include <array>

namespace cudalint {

void InstructionMix::add(const InstructionMix& other, double times) {
  for (double InstructionMix::* field :
       {&InstructionMix::all, &InstructionMix::singles, &InstructionMix::doubles, &InstructionMix::integers,
        &InstructionMix::specials, &InstructionMix::shuffles, &InstructionMix::serialCycles})
    this->*field += other.*field * times;
}

std::string_view nameOf(Bottleneck bottleneck) {
  constexpr std::array<std::string_view, 5> kNames{"memory", "l1", "compute", "latency", "small-grid"};
  return kNames[static_cast<size_t>(bottleneck)];
}

std::string_view phraseOf(Bottleneck bottleneck) {
  constexpr std::array<std::string_view, 5> kPhrases{"memory", "the L1 cache and shared memory", "compute",
                                                     "latency", "its small grid"};
  return kPhrases[static_cast<size_t>(bottleneck)];
}

std::string durationOf(double microseconds) {
  const auto [value, unit] = microseconds < 1e3   ? std::pair{microseconds, "us"}
                             : microseconds < 1e6 ? std::pair{microseconds / 1e3, "ms"}
                                                  : std::pair{microseconds / 1e6, "s"};
  return llvm::formatv(value < 10 ? "{0:F1} {1}" : "{0:F0} {1}", value, unit);
}

} // namespace cudalint
