cudalint_layer(server COLD USES cudalint_driver cudalint_report)
