file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cudalint ${sources})
target_link_libraries(cudalint PRIVATE cudalint_driver cudalint_report cudalint_server)
target_compile_definitions(cudalint PRIVATE CUDALINT_VERSION="${PROJECT_VERSION}")
