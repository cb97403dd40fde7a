// Work is bounded by counts, never by the clock, so that results are the same on every machine.
#pragma once

namespace cudalint::budget {

/// IR instructions in one kernel after inlining.
inline constexpr unsigned kInlinedInstructions = 400'000;

} // namespace cudalint::budget
