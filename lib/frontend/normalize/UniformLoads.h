#pragma once

#include "model/device/LoweredKernel.h"

namespace cudalint {

/// An integer that all threads load from one place that the kernel never writes, such as `*count` or a
/// `__constant__` size, is a parameter in all but name. Gives each such place a slot, whose value takes the
/// place of what is loaded. The loads stay, as accesses.
void turnUniformLoadsIntoSlots(LoweredKernel& kernel);

/// Once the parameters have their names.
void nameLoadedSlots(std::vector<Slot>& slots);

} // namespace cudalint
