# Links the program's objects a second time, against glibc 2.28, into portable/cudalint.

if(NOT CUDALINT_STATIC_LLVM OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "CUDALINT_OLD_RUNTIME needs Clang as the compiler, and LLVM's static libraries.")
endif()

add_executable(cudalint_portable EXCLUDE_FROM_ALL $<TARGET_OBJECTS:cudalint> ${CMAKE_CURRENT_LIST_DIR}/glibc-shims.c)
set_target_properties(cudalint_portable PROPERTIES
  OUTPUT_NAME cudalint
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/portable
  LINKER_LANGUAGE CXX
  C_VISIBILITY_PRESET hidden
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN/../${private_directory}")
get_target_property(libraries cudalint LINK_LIBRARIES)
target_link_libraries(cudalint_portable PRIVATE ${libraries} pthread rt)
target_link_options(cudalint_portable PRIVATE
  -fuse-ld=lld -s --gcc-toolchain=/usr
  --sysroot=${CUDALINT_OLD_RUNTIME}/${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu/sysroot -L${CUDALINT_OLD_RUNTIME}/lib
  # libgcc_s stays shared: the static unwinder calls into glibc 2.35.
  -static-libstdc++
  # Z3 loads the system's libstdc++, which must not bind to parts of ours.
  LINKER:--exclude-libs,ALL)
