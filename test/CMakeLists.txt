find_package(GTest REQUIRED)
include(GoogleTest)

# Each folder of unit/ is one test program, linked with the layer of the same name.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(layer IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS unit/${layer}/*.cpp)
  add_executable(${layer}_tests ${sources})
  set(library cudalint_${layer})
  if(TARGET cudalint_all_${layer})
    set(library cudalint_all_${layer})
  endif()
  target_link_libraries(${layer}_tests PRIVATE ${library} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${layer}_tests PRIVATE CUDALINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimising tests costs more time than it saves.
  target_compile_options(${layer}_tests PRIVATE -O0)
  gtest_discover_tests(${layer}_tests DISCOVERY_MODE PRE_TEST)
endforeach()

# The fuzzers are compiled in every build, so that they keep up with the code, and linked in a sanitized one.
add_custom_target(fuzzers)
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.cpp)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  if(CUDALINT_SANITIZE)
    add_executable(fuzz${name} ${source})
    target_link_options(fuzz${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz${name} OBJECT ${source})
  endif()
  target_link_libraries(fuzz${name} PRIVATE cudalint_server)
  add_dependencies(fuzzers fuzz${name})
endforeach()

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

function(add_python_test name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "CUDALINT=$<TARGET_FILE:cudalint>;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py cli/test_*.py)
foreach(module IN LISTS modules)
  add_python_test(${module} -m unittest ${module})
endforeach()
# It builds cudalint anew, on every core.
set_tests_properties(cli/test_pre_commit.py PROPERTIES RUN_SERIAL ON TIMEOUT 3600)

file(GLOB_RECURSE inputs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} checks/*.cu)
foreach(input IN LISTS inputs)
  add_python_test(${input} expectations.py ${input})
endforeach()

add_python_test(docs/checks ${PROJECT_SOURCE_DIR}/tools/check_pages.py --check $<TARGET_FILE:cudalint>
                ${PROJECT_SOURCE_DIR}/docs)
