cudalint_layer(support USES external_llvm)
