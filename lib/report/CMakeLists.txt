cudalint_layer(report USES cudalint_model cudalint_gpu)
