cudalint_layer(analysis USES cudalint_model cudalint_gpu cudalint_solver
  PRECOMPILE detect/Trial.h <llvm/Analysis/ValueTracking.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h>
             <llvm/IR/Module.h> <llvm/IR/Operator.h> <llvm/IR/PatternMatch.h>)

# Nothing refers to the file of a detector or a rule, so the linker must be told to keep it.
add_library(cudalint_all_analysis INTERFACE)
target_link_libraries(cudalint_all_analysis INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,cudalint_analysis>")
