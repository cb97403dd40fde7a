cudalint_layer(checks COLD USES cudalint_model cudalint_gpu PRECOMPILE CheckContext.h)

# Nothing refers to a check's file, so the linker must be told to keep it.
add_library(cudalint_all_checks INTERFACE)
target_link_libraries(cudalint_all_checks INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,cudalint_checks>")
