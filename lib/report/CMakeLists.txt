cudalint_layer(report COLD USES cudalint_model cudalint_gpu)

# The page's style sheet becomes a string literal. Editing it reruns this.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS html/Page.css)
file(READ html/Page.css css)
file(CONFIGURE OUTPUT Page.css.inc CONTENT "R\"css(@css@)css\"\n" @ONLY)
target_include_directories(cudalint_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
