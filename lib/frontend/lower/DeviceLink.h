#pragma once

#include "frontend/parse/LinkedUnits.h"

namespace llvm {
class Module;
} // namespace llvm

namespace cudalint {

/// Gives the module the device functions and variables that it only declares, where a companion defines them.
void linkDeviceCode(llvm::Module& module, const LinkedUnits& units);

} // namespace cudalint
