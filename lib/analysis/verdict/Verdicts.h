// Decides which of the things that runs showed may be claimed. One false error costs more trust than ten true
// ones earn, so whatever a sensible caller or sensible data would avoid is dropped here.
#pragma once

#include "analysis/verdict/Trial.h"

namespace cudalint {

Faults confirmFaults(const Trial& trial, const Evidence& evidence);

// Its parts.
void confirmRaces(const Trial& trial, const Evidence& evidence, Faults& confirmed);
void findOvershoots(const Trial& trial, const Evidence& evidence, Faults& confirmed);
void findUnreachedGuards(const Trial& trial, const Evidence& evidence, Faults& confirmed);
void findDroppedTails(const Trial& trial, const Evidence& evidence, Faults& confirmed);

/// Whether a fault also shows with aligned sizes, or there are no others.
bool showsWhenAligned(const Trial& trial, const Evidence& evidence,
                      llvm::function_ref<bool(const Faults&)> shows);

/// Identifies a fault across launches and sizes.
using FaultKey = std::tuple<char, unsigned, unsigned>;
std::set<FaultKey> keysOf(const Faults& faults);
void keepOnly(Faults& faults, const std::set<FaultKey>& keys);

} // namespace cudalint
