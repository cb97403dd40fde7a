cudalint_layer(normalize USES cudalint_model
  PRECOMPILE <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>)
