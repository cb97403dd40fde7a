cudalint_layer(headers USES external_llvm)
