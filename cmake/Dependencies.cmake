# Finds Clang, LLVM and Z3, and wraps each in one interface target.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

# Debian's ClangConfig.cmake insists on every Clang tool being installed; the library is all that is needed.
find_library(CUDALINT_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)
find_path(CUDALINT_Z3_INCLUDE_DIR z3++.h PATH_SUFFIXES z3 REQUIRED)
find_library(CUDALINT_Z3_LIBRARY z3 REQUIRED)

add_library(external_llvm INTERFACE)
target_include_directories(external_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(external_llvm INTERFACE LLVM)

add_library(external_clang INTERFACE)
target_link_libraries(external_clang INTERFACE ${CUDALINT_CLANG_LIBRARY} external_llvm)

add_library(external_z3 INTERFACE)
target_include_directories(external_z3 SYSTEM INTERFACE ${CUDALINT_Z3_INCLUDE_DIR})
target_link_libraries(external_z3 INTERFACE ${CUDALINT_Z3_LIBRARY})

find_program(CUDALINT_CCACHE ccache)
if(CUDALINT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros
                                  ${CUDALINT_CCACHE})
endif()
