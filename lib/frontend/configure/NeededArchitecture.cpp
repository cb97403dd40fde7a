#include "frontend/configure/NeededArchitecture.h"

#include "frontend/lower/StatedBlock.h"
#include "frontend/normalize/PtxSyntax.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

using enum Architecture::Features;

constexpr Architecture kFirstWithClusters{90};

struct PtxNeed {
  Architecture architecture;
  /// Matches an opcode with its modifiers.
  const char* pattern;
};

constexpr PtxNeed kPtxNeeds[] = {
    {{89}, "^(mma|cvt)\\..*\\.(e4m3|e5m2)"},
    {kFirstWithClusters,
     "^(cp\\.(reduce\\.)?async\\.bulk|(st|red)\\.async|fence\\.(proxy\\.(async|tensormap)|mbarrier_init)|"
     "mapa|"
     "getctarank|stmatrix|elect|griddepcontrol|multimem|mbarrier\\..*(try_wait|_tx))|[.:]cluster(\\.|$)"},
    {{90, Specific}, "^(wgmma|setmaxnreg|tensormap\\.replace)"},
    {{100}, "^(clusterlaunchcontrol|st\\.bulk)|\\.f32x2$"},
    {{100, Specific}, "^tcgen05|^cvt\\..*\\.(e2m1|e2m3|e3m2|ue8m0)"},
    {{120, Specific}, "^mma\\..*\\.(block_scale|kind::)"},
};

llvm::StringSet<> opcodesIn(const llvm::Module& module) {
  llvm::DenseSet<const llvm::InlineAsm*> seen;
  llvm::StringSet<> opcodes;
  for (const llvm::Function& function : module)
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      const auto* ptx = call != nullptr ? llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
      if (ptx == nullptr || !seen.insert(ptx).second) continue;
      for (const PtxStatement& statement : parsePtx(ptx->getAsmString()))
        opcodes.insert(statement.opcode);
    }
  return opcodes;
}

/// The architecture whose name follows `marker` in `text`; else the default.
Architecture namedAfter(llvm::StringRef marker, llvm::StringRef text) {
  const llvm::StringRef name = text.split(marker).second.ltrim("(sm_").take_while(llvm::isAlnum);
  return Architecture::named(name).value_or(Architecture());
}

} // namespace

Architecture architectureNeededBy(const KernelCode& code) {
  Architecture needed;
  const llvm::StringSet<> opcodes = opcodesIn(*code.module);
  for (const PtxNeed& need : kPtxNeeds) {
    const llvm::Regex pattern(need.pattern);
    if (llvm::any_of(opcodes.keys(), [&](llvm::StringRef opcode) { return pattern.match(opcode); }))
      needed = std::max(needed, need.architecture);
  }
  // On a GPU that is too old, the functions of `cuda::ptx` call one whose name says so.
  for (const llvm::Function& function : *code.module)
    if (function.isDeclaration())
      needed = std::max(needed, namedAfter("_is_not_supported_before_SM_", function.getName()));
  for (const EmittedKernel& kernel : code.kernels) {
    needed = std::max(needed, namedAfter("needs target feature ", kernel.obstacle));
    if (kernel.declaration != nullptr && statedBlockOf(*kernel.declaration))
      needed = std::max(needed, kFirstWithClusters);
  }
  return needed;
}

} // namespace cudalint
