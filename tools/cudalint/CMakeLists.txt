file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cudalint ${sources})
target_link_libraries(cudalint PRIVATE cudalint_driver cudalint_report cudalint_server)
set(CUDALINT_DOCS_URL "$ENV{CUDALINT_DOCS_URL}" CACHE STRING "Where docs/ is published, for the links in SARIF")
target_compile_definitions(cudalint PRIVATE CUDALINT_VERSION="${PROJECT_VERSION}" CUDALINT_DOCS_URL="${CUDALINT_DOCS_URL}")

# The build tree has its manual where an installation has it.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/doc/cudalint)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/share/doc/cudalint/docs SYMBOLIC)
