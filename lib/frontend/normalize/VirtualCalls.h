#pragma once

#include <llvm/IR/Function.h>

namespace cudalint {

/// An object's vtable must have been set on the device, so its class is one that the module constructs. Turns
/// each virtual call into a choice among the overriders of those classes. Returns whether there was any.
bool resolveVirtualCalls(llvm::Function& kernel);

} // namespace cudalint
