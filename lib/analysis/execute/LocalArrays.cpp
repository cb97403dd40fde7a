// A local array is a row of registers, one for each of its granules, so that the usual access, with one index
// for the whole warp, moves all lanes at once.
#include "analysis/execute/Address.h"
#include "analysis/execute/Arithmetic.h"
#include "analysis/execute/Machine.h"

namespace cudalint {

void Machine::accessLocal(const Step& step, unsigned array, int64_t offset, LaneMask lanes) {
  const Storage& storage = *arrays_[array].storage;
  const LaneMask atDataAddress = (*this)[step.in[0]].madeUp & lanes;
  for (const Piece& piece : program_.piecesOf(step)) {
    Register& value = (*this)[piece.id];
    if (step.op != Op::Store) {
      value.setMarks(lanes, atDataAddress);
      fillLanes(value, lanes, [](unsigned) { return 0; });
    }
    for (unsigned done = 0; done < piece.bytes();) {
      const uint64_t byte = offset + piece.offset + done;
      const unsigned shift = byte % storage.granuleBytes * 8;
      const unsigned count = std::min(piece.bytes() - done, storage.granuleBytes - shift / 8);
      const uint64_t width = llvm::maskTrailingOnes<uint64_t>(8 * count);
      Register& granule = warp_->stack[storage.firstGranule + byte / storage.granuleBytes];
      if (step.op == Op::Store) {
        const LaneMask kept = count < storage.granuleBytes ? granule.madeUp : 0;
        granule.setMarks(lanes, kept | value.madeUp | atDataAddress | warp_->controls.controlled,
                         value.suspect, value.suspicion);
        fillLanes(granule, lanes, [&](unsigned i) {
          return (granule.values[i] & ~(width << shift)) | (value.values[i] >> 8 * done & width) << shift;
        });
      } else {
        value.setMarks(lanes, value.madeUp | granule.madeUp, value.suspect | granule.suspect,
                       (granule.suspect & lanes) != 0 ? granule.suspicion : value.suspicion);
        fillLanes(value, lanes, [&](unsigned i) {
          return value.values[i] | (granule.values[i] >> shift & width) << 8 * done;
        });
      }
      done += count;
    }
    if (step.op != Op::Store && piece.bits == 1)
      fillLanes(value, lanes, [&](unsigned i) { return value.values[i] & 1; });
  }
  if (step.op == Op::Store && atDataAddress != 0) smudgeLocal(array, atDataAddress);
}

void Machine::smudgeLocal(unsigned array, LaneMask lanes) {
  const Storage& storage = *arrays_[array].storage;
  for (Register& granule : llvm::MutableArrayRef(warp_->stack).slice(storage.firstGranule, storage.granules))
    granule.setMarks(lanes, kAllLanes);
}

} // namespace cudalint
