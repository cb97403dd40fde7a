#pragma once

#include "checks/CheckContext.h"
#include "model/results/BufferUses.h"

namespace cudalint {

/// "'d_x'", or "the buffer".
std::string bufferName(BufferId buffer, const Unit& unit);

/// "the kernel 'scale'", "cudaMemcpyAsync" or "the host".
std::string actorOf(const HostEvent& event, const Unit& unit);

/// The buffers and handles that the event is given.
llvm::SmallVector<BufferId> operandsOf(const HostEvent& event, const Unit& unit);

/// Whether it is in the first turn of each loop inside `outerLoops`. A later turn may stand for many, so that
/// what follows it in the trace can come before it.
bool isInFirstTurns(const HostEvent& event, size_t outerLoops = 0);

/// Reports at `place`, as a warning if the hazard rests on a condition or a choice.
FindingBuilder reportHazard(CheckContext& context, const StreamHazard& hazard, const HostEvent& place,
                            std::string message);

/// What a finding about that trace rests on; empty if nothing.
std::string assumptionOf(const HostTrace& trace);

} // namespace cudalint
