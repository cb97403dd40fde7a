cudalint_layer(analysis USES cudalint_model cudalint_gpu ${z3_library}
  PRECOMPILE <llvm/Analysis/LoopInfo.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h>
             <llvm/IR/Module.h> <llvm/Support/FormatVariadic.h> <map> <set>)
set_source_files_properties(sizes/Solver.cpp PROPERTIES COMPILE_OPTIONS "-isystem;${z3_include_directory}")
