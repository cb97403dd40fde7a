# The files below include/ are data for the parser, so this target is only the source that holds them.
set(root ${CMAKE_CURRENT_SOURCE_DIR}/include)
set(table ${CMAKE_CURRENT_BINARY_DIR}/EmbeddedHeaders.cpp)
file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*)
list(FILTER paths EXCLUDE REGEX "(^|/)\\.")
list(TRANSFORM paths PREPEND ${root}/ OUTPUT_VARIABLE files)

# Rewritten only when it differs, which rebuilds the table when a header is added or removed.
set(listing ${CMAKE_CURRENT_BINARY_DIR}/paths.txt)
list(JOIN paths "\n" lines)
file(CONFIGURE OUTPUT ${listing} CONTENT "@lines@\n" @ONLY)

add_custom_command(OUTPUT ${table}
  COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DLISTING=${listing} -DOUTPUT=${table}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake
  DEPENDS Embed.cmake ${listing} ${files}
  COMMENT "Embedding the built-in headers"
  VERBATIM)

add_library(cudalint_headers STATIC ${table} EmbeddedHeaders.h)
target_link_libraries(cudalint_headers PUBLIC cudalint_settings external_llvm)
