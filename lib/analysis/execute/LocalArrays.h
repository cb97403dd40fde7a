// A local array is a row of registers, one for each of its granules, so that the usual access, with one index
// for the whole warp, moves all lanes at once.
#pragma once

#include "analysis/execute/RunState.h"

namespace cudalint {

void accessLocalArray(RunState& state, const Step& step, const Storage& storage, int64_t offset,
                      LaneMask lanes);
void clobberLocalArray(Warp& warp, const Storage& storage, LaneMask lanes);

} // namespace cudalint
