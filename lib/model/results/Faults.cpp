#include "model/results/Faults.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {

std::string clausesOf(const Premises& premises) {
  return llvm::join(llvm::map_range(premises, [](const Premise& premise) { return premise.clause; }), "; ");
}

} // namespace cudalint
