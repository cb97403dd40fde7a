# Finds Clang, LLVM and yaml-cpp, and wraps each in one interface target.

find_package(LLVM 22.1 QUIET CONFIG HINTS /usr/lib/llvm-22)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR
    "Building cudalint needs the development files of LLVM 22 and Clang 22. On Debian 12:\n"
    "  sudo apt-get install clang-22 llvm-22-dev libclang-22-dev libclang-cpp22-dev libyaml-cpp-dev "
    "zlib1g-dev libzstd-dev python3-pip\n"
    "If LLVM is not in /usr/lib/llvm-22, set LLVM_DIR to PREFIX/lib/cmake/llvm.")
endif()

find_path(CUDALINT_YAML_INCLUDE_DIR yaml-cpp/yaml.h REQUIRED)
find_library(CUDALINT_YAML_LIBRARY NAMES libyaml-cpp.a yaml-cpp REQUIRED)

add_library(external_llvm INTERFACE)
target_include_directories(external_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
add_library(external_clang INTERFACE)
target_link_libraries(external_clang INTERFACE external_llvm)

# Linked in, LLVM starts in a few milliseconds and need not be on the user's machine. The libraries are named by
# their paths, because Debian's ClangConfig.cmake insists on every Clang tool and ties each library to libLLVM.so.
set(has_archives OFF)
if(EXISTS ${LLVM_LIBRARY_DIR}/libclangSema.a AND EXISTS ${LLVM_LIBRARY_DIR}/libLLVMSupport.a)
  set(has_archives ON)
endif()
option(CUDALINT_STATIC_LLVM "Link Clang and LLVM into the program" ${has_archives})
if(CUDALINT_STATIC_LLVM)
  set(archives Frontend CodeGen Driver Options Parse Sema Serialization Analysis AnalysisLifetimeSafety APINotes
               AST ASTMatchers ToolingInclusionsStdlib Edit Lex Basic Support)
  list(TRANSFORM archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
  file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  list(JOIN archives "," archives)
  list(JOIN llvm_archives "," llvm_archives)
  find_library(CUDALINT_ZLIB NAMES libz.a z REQUIRED)
  find_library(CUDALINT_ZSTD NAMES libzstd.a zstd REQUIRED)
  find_package(Threads REQUIRED)
  target_link_libraries(external_llvm INTERFACE
    "$<LINK_GROUP:RESCAN,${archives},${llvm_archives},${CUDALINT_ZLIB},${CUDALINT_ZSTD}>"
    Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(external_llvm INTERFACE LINKER:--gc-sections)
else()
  find_library(CUDALINT_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)
  target_link_libraries(external_llvm INTERFACE LLVM)
  target_link_libraries(external_clang INTERFACE ${CUDALINT_CLANG_LIBRARY})
endif()

add_library(external_yaml INTERFACE)
target_include_directories(external_yaml SYSTEM INTERFACE ${CUDALINT_YAML_INCLUDE_DIR})
target_link_libraries(external_yaml INTERFACE ${CUDALINT_YAML_LIBRARY})

find_program(CUDALINT_CCACHE ccache)
if(CUDALINT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With relative paths, a second checkout or a wheel's build finds what the first one compiled.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros
                                  CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CUDALINT_CCACHE})
endif()
