cudalint_layer(setup USES cudalint_model external_clang)
