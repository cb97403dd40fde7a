cmake_minimum_required(VERSION 3.25)

# The compiler that cudalint is tested with, and the quicker one here, unless the caller has chosen another.
# In a wheel's build CXX is no choice: it is set to whatever built Python.
if(NOT DEFINED CMAKE_CXX_COMPILER AND (SKBUILD OR NOT DEFINED ENV{CXX}) AND NOT DEFINED CMAKE_TOOLCHAIN_FILE)
  find_program(CUDALINT_CLANG_COMPILER clang++-22)
  if(CUDALINT_CLANG_COMPILER)
    set(CMAKE_CXX_COMPILER ${CUDALINT_CLANG_COMPILER})
  endif()
endif()
project(cudalint VERSION 0.1.0 LANGUAGES C CXX)

option(CUDALINT_BUILD_TESTS "Build the tests" ON)
option(CUDALINT_SANITIZE "Build with ASan and UBSan, and build the fuzzers; needs Clang" OFF)
option(CUDALINT_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(lib/model)
add_subdirectory(lib/gpu)
add_subdirectory(lib/storage)
add_subdirectory(lib/frontend)
add_subdirectory(lib/analysis)
add_subdirectory(checks)
add_subdirectory(lib/report)
add_subdirectory(lib/driver)
add_subdirectory(lib/server)
add_subdirectory(tools/cudalint)
include(cmake/Install.cmake)

if(CUDALINT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
