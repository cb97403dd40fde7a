# Each source folder is one target that holds every .cpp file below it, so a new file needs no CMake edit.

add_library(cudalint_settings INTERFACE)
target_include_directories(cudalint_settings INTERFACE ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR})
target_compile_options(cudalint_settings INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  # libstdc++ 12's own std::stable_sort calls a function that it deprecates.
  -Wno-deprecated-declarations
  $<$<BOOL:${CUDALINT_WERROR}>:-Werror>
  # Without a timestamp in the precompiled header, ccache can reuse what was built with it.
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

if(CUDALINT_SANITIZE)
  target_compile_options(cudalint_settings INTERFACE
    -O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=vptr -fno-sanitize-recover=all)
  target_link_options(cudalint_settings INTERFACE -fsanitize=address,undefined)
endif()

# cudalint_layer(NAME [COLD] [USES target...] [PRECOMPILE header...])
function(cudalint_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "COLD" "" "USES;PRECOMPILE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)
  add_library(cudalint_${name} STATIC ${sources} ${headers})
  set_target_properties(cudalint_${name} PROPERTIES LINKER_LANGUAGE CXX)
  # Z3's headers stay inside the layer that names it.
  if(external_z3 IN_LIST layer_USES)
    list(REMOVE_ITEM layer_USES external_z3)
    target_link_libraries(cudalint_${name} PRIVATE external_z3)
  endif()
  target_link_libraries(cudalint_${name} PUBLIC cudalint_settings ${layer_USES})
  # Next to no time is spent in such a layer, and optimising it fully would double its time to build.
  if(layer_COLD)
    target_compile_options(cudalint_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  if(layer_PRECOMPILE)
    target_precompile_headers(cudalint_${name} PRIVATE ${layer_PRECOMPILE})
  endif()
endfunction()
