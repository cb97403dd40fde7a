cudalint_layer(storage USES external_llvm)
