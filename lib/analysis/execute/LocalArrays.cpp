#include "analysis/execute/LocalArrays.h"

namespace cudalint {

void accessLocalArray(RunState& state, const Step& step, const Storage& storage, int64_t offset,
                      LaneMask lanes) {
  const PoisonedChoice& choice = state.warp->poisonedChoice;
  const LaneMask atDataAddress = state[step.in[0]].tainted & lanes;
  for (const Piece& piece : state.program.piecesOf(step)) {
    Register& value = state[piece.id];
    if (step.op != Op::Store) {
      value.setMarks(lanes, atDataAddress);
      fillLanes(value, lanes, [](unsigned) { return 0; });
    }
    for (unsigned done = 0; done < piece.bytes();) {
      const uint64_t byte = offset + piece.offset + done;
      const unsigned shift = byte % storage.granuleBytes * 8;
      const unsigned count = std::min(piece.bytes() - done, storage.granuleBytes - shift / 8);
      const uint64_t width = llvm::maskTrailingOnes<uint64_t>(8 * count);
      Register& granule = state.warp->stack[storage.firstGranule + byte / storage.granuleBytes];
      if (step.op == Op::Store) {
        const LaneMask kept = count < storage.granuleBytes ? granule.tainted : 0;
        granule.setMarks(lanes, kept | value.tainted | atDataAddress | state.warp->controls.controlled(),
                         value.poisoned | choice.lanes,
                         (value.poisoned & lanes) != 0 ? value.poison : choice.poison);
        fillLanes(granule, lanes, [&](unsigned i) {
          return (granule.values[i] & ~(width << shift)) | (value.values[i] >> 8 * done & width) << shift;
        });
      } else {
        value.setMarks(lanes, value.tainted | granule.tainted, value.poisoned | granule.poisoned,
                       (granule.poisoned & lanes) != 0 ? granule.poison : value.poison);
        fillLanes(value, lanes, [&](unsigned i) {
          return value.values[i] | (granule.values[i] >> shift & width) << 8 * done;
        });
      }
      done += count;
    }
    if (step.op != Op::Store && piece.bits == 1)
      fillLanes(value, lanes, [&](unsigned i) { return value.values[i] & 1; });
  }
  if (step.op == Op::Store && atDataAddress != 0) clobberLocalArray(*state.warp, storage, atDataAddress);
}

void clobberLocalArray(Warp& warp, const Storage& storage, LaneMask lanes) {
  for (Register& granule : llvm::MutableArrayRef(warp.stack).slice(storage.firstGranule, storage.granules))
    granule.setMarks(lanes, kAllLanes);
}

} // namespace cudalint
