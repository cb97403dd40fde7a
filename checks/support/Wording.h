// Phrases that several checks share.
#pragma once

#include "checks/CheckContext.h"

namespace cudalint {

/// "'y[i]'", or the array's name where the expression is not known.
std::string quoted(const Expression& expression, const Array& array);

/// "tile[1][0]", "y[256]", "total"; "byte 6 of pool" where the access does not fit the elements.
std::string elementOf(const Array& array, int64_t offset, const Access& access);

/// "thread (1,0,0)", with " of block (2,0,0)" where the grid has several.
std::string threadName(const ThreadId& thread, const Run& run);

/// "reads", "writes", "updates".
std::string verbOf(AccessOp op);
/// "reading", "writing", "updating".
std::string participleOf(AccessOp op);

/// "lanes 0..31 read tile[0][0], tile[1][0], ... tile[31][0]" for an access's costliest request.
std::string laneWitnessOf(const MeasuredAccess& measured);

/// "4", "2.5".
std::string figure(double value);
/// "96 bytes", "48 KiB", "1.5 MiB".
std::string byteSize(uint64_t bytes);

} // namespace cudalint
