cudalint_layer(gpu)
