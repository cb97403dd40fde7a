// A lowered kernel from a few lines of LLVM IR, and launches of it.
#pragma once

#include "analysis/execute/PreparedKernel.h"
#include "analysis/link/IsolatedLaunch.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

namespace cudalint {

/// `k(int* x, int* y, int n)` with `__shared__ int tile[64]`. The body may use %t, %b and the global index
/// %i, and gets its `ret` added.
class IrKernel {
public:
  explicit IrKernel(const std::string& body) : module_(parse(body)), prepared(lowered_, described_) {}

private:
  std::unique_ptr<llvm::Module> parse(const std::string& body) {
    const std::string text = R"(
      target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
      @tile = internal addrspace(3) global [64 x i32] undef
      declare ptr @cudalint.parameter.ptr(...)
      declare i32 @cudalint.parameter.i32(...)
      declare i32 @cudalint.special.i32(...)
      declare i32 @cudalint.barrier.i32(...)
      declare i32 @cudalint.shuffle.i32(...)
      define void @k() {
      entry:
        %x = call ptr (...) @cudalint.parameter.ptr(i32 0)
        %y = call ptr (...) @cudalint.parameter.ptr(i32 1)
        %n = call i32 (...) @cudalint.parameter.i32(i32 2)
        %t = call i32 (...) @cudalint.special.i32(i32 0)
        %b = call i32 (...) @cudalint.special.i32(i32 3)
        %threads = call i32 (...) @cudalint.special.i32(i32 6)
        %first = mul i32 %b, %threads
        %i = add i32 %first, %t
      )" + body + "\n ret void }";
    llvm::SMDiagnostic error;
    std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text, error, context_);
    if (!module) llvm::reportFatalUsageError(error.getMessage() + " in " + error.getLineContents());
    lowered_.function = module->getFunction("k");
    return module;
  }

  llvm::LLVMContext context_;
  LoweredKernel lowered_{
      .slots = {{.parameter = 0, .kind = Slot::Kind::Pointer, .bits = 64, .name = "x", .elementBytes = 4},
                {.parameter = 1, .kind = Slot::Kind::Pointer, .bits = 64, .name = "y", .elementBytes = 4},
                {.parameter = 2, .name = "n"}}};
  std::unique_ptr<llvm::Module> module_;
  Kernel described_;

public:
  const PreparedKernel prepared;
};

inline Term number(int64_t value) { return Term::constant(value, 32); }
inline Term less(const Term& a, const Term& b) { return Term::binary(TermOp::SLess, a, b); }
inline Term blocksFor(const Term& items, int64_t threads) {
  return Term::binary(TermOp::SDiv, items + number(threads - 1), number(threads));
}

/// `k<<<blocks, threads>>>(x, y, n)`, on buffers of unknown size. Symbol 0 is the launcher's parameter `n`.
inline IsolatedLaunch launchOf(const Term& blocks, int64_t threads, const Term& n = Term::symbol(0, 32)) {
  const Term start = Term::constant(0, 64);
  return {.launch = Launch{.grid = {blocks, number(1), number(1)},
                           .block = {number(threads), number(1), number(1)},
                           .sharedBytes = start,
                           .arguments = {{.parameter = 0, .pointer = {0, start}},
                                         {.parameter = 1, .pointer = {1, start}},
                                         {.parameter = 2, .value = n}}},
          .symbols = {{.name = "n", .origin = SymbolOrigin::Parameter}},
          .buffers = {{}, {}}};
}

} // namespace cudalint
