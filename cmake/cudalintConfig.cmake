# cudalint_add_lint(NAME TARGETS target... [OPTIONS option...] [ALL])
#
# Adds the target NAME, with one step for each CUDA source of TARGETS. A step runs again only if it failed, or if
# its source, one of the project's headers, a config, the flags or cudalint has changed. OPTIONS go to cudalint.

cmake_policy(VERSION 3.21...3.25)

find_program(CUDALINT_PROGRAM cudalint HINTS ${CMAKE_CURRENT_LIST_DIR}/../../../bin REQUIRED)

function(cudalint_add_lint name)
  cmake_parse_arguments(PARSE_ARGV 1 lint "ALL" "" "TARGETS;OPTIONS")
  if(NOT lint_TARGETS OR lint_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: cudalint_add_lint(NAME TARGETS target... [OPTIONS option...] [ALL])")
  endif()

  set(files "")
  foreach(target IN LISTS lint_TARGETS)
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    get_target_property(sources ${target} SOURCES)
    get_target_property(directory ${target} SOURCE_DIR)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory} NORMALIZE)
      get_source_file_property(language ${source} TARGET_DIRECTORY ${target} LANGUAGE)
      if(language STREQUAL "CUDA" OR source MATCHES "\\.cu$")
        list(APPEND files ${source})
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES files)

  set(stamp_directory ${CMAKE_CURRENT_BINARY_DIR}/${name}.stamps)
  set(stamps "")
  foreach(file IN LISTS files)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${CMAKE_SOURCE_DIR} OUTPUT_VARIABLE shown)
    string(SHA1 digest ${shown})
    set(stamp ${stamp_directory}/${digest})
    add_custom_command(OUTPUT ${stamp}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${stamp_directory}
      COMMAND ${CUDALINT_PROGRAM} ${file} -p ${CMAKE_BINARY_DIR} --force-exclude --depfile ${stamp}.d ${lint_OPTIONS}
      COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
      DEPENDS ${file} ${CUDALINT_PROGRAM} ${CMAKE_BINARY_DIR}/compile_commands.json
      DEPFILE ${stamp}.d
      COMMENT "Linting ${shown}"
      VERBATIM)
    list(APPEND stamps ${stamp})
  endforeach()

  set(all "")
  if(lint_ALL)
    set(all ALL)
  endif()
  add_custom_target(${name} ${all} DEPENDS ${stamps})
endfunction()
