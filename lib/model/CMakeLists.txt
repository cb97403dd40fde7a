cudalint_layer(model USES external_llvm)
