cudalint_layer(analysis USES cudalint_model cudalint_gpu external_z3
  PRECOMPILE <llvm/Analysis/LoopInfo.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h>
             <llvm/IR/Module.h> <llvm/Support/FormatVariadic.h> <map> <set>)
