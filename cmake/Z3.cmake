# Z3's version decides which witnesses are reported, so every build takes the library and the headers from one wheel.

set(z3_requirements ${CMAKE_CURRENT_LIST_DIR}/z3-requirements.txt)
set(z3_directory ${PROJECT_BINARY_DIR}/z3-solver)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${z3_requirements})

function(cudalint_fetch_z3)
  if(SKBUILD)
    set(python ${Python_EXECUTABLE})
  else()
    set(python python3)
  endif()
  file(REMOVE_RECURSE ${z3_directory})
  execute_process(
    COMMAND ${python} -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all:
            --require-hashes --requirement ${z3_requirements} --dest ${z3_directory}
    RESULT_VARIABLE failure)
  if(failure)
    message(FATAL_ERROR
      "'${python} -m pip download' could not fetch the Z3 that ${z3_requirements} pins. It needs pip (on Debian, "
      "python3-pip). Without a network, put the wheel in a folder and set PIP_NO_INDEX=1 and PIP_FIND_LINKS=FOLDER.")
  endif()
  file(GLOB wheel ${z3_directory}/*.whl)
  file(ARCHIVE_EXTRACT INPUT ${wheel} DESTINATION ${z3_directory} PATTERNS z3/include/* z3/lib/libz3.so.* TOUCH)
  file(REMOVE ${wheel})
endfunction()

file(SHA256 ${z3_requirements} z3_pin)
if(NOT EXISTS ${z3_directory}/${z3_pin})
  cudalint_fetch_z3()
  file(TOUCH ${z3_directory}/${z3_pin})
endif()

set(z3_include_directory ${z3_directory}/z3/include)
file(GLOB z3_library ${z3_directory}/z3/lib/libz3.so.*)

add_library(external_z3 INTERFACE)
target_include_directories(external_z3 SYSTEM INTERFACE ${z3_include_directory})
target_link_libraries(external_z3 INTERFACE ${z3_library})
