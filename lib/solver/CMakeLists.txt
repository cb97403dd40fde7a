cudalint_layer(solver USES cudalint_model external_z3)
