// The rates that estimates of time rest on. docs/estimates.md says where each is from.
#pragma once

#include <span>
#include <string_view>

namespace cudalint::gpu {

/// The share of a data sheet's bandwidth that a copy reaches in tools/calibrate, on both cards measured.
constexpr double kReachedBandwidth = 0.89;

struct Card {
  /// As `--gpu` takes it, and as a sentence has it: "an H100".
  std::string_view name;
  std::string_view phrase;
  unsigned architecture = 0;
  unsigned sms = 0;
  double megahertz = 0;
  /// What a copy reaches.
  double dramGigabytesPerSecond = 0;
  double l2Mebibytes = 0;
  /// Warp instructions that an SM starts in a cycle. Its schedulers start four in all.
  double singlesPerCycle = 0;
  double doublesPerCycle = 0;

  double dramBytesPerCycle() const { return dramGigabytesPerSecond * 1000 / megahertz; }
  double peakFlopsPerCycle() const { return sms * singlesPerCycle * 32 * 2; }
};

std::span<const Card> allCards();
/// Null if there is none of that name.
const Card* cardNamed(std::string_view name);
/// The first that runs code for the newest of those architectures; with none, the H100.
const Card& cardFor(std::span<const unsigned> architectures);

} // namespace cudalint::gpu
