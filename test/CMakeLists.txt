find_package(GTest REQUIRED)
include(GoogleTest)

# Each folder of unit/ is one test program, linked with the layer of the same name.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(layer IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS unit/${layer}/*.cpp)
  add_executable(${layer}_tests ${sources})
  target_link_libraries(${layer}_tests PRIVATE cudalint_${layer} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${layer}_tests PRIVATE CUDALINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimising tests costs more time than it saves.
  target_compile_options(${layer}_tests PRIVATE -O0)
  gtest_discover_tests(${layer}_tests DISCOVERY_MODE PRE_TEST)
endforeach()

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

function(add_python_test name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT CUDALINT=$<TARGET_FILE:cudalint> SKIP_RETURN_CODE 77)
endfunction()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py cli/test_*.py)
foreach(module IN LISTS modules)
  add_python_test(${module} -m unittest ${module})
endforeach()

file(GLOB_RECURSE inputs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} checks/*.cu)
foreach(input IN LISTS inputs)
  add_python_test(${input} expectations.py ${input})
endforeach()

add_python_test(docs/checks ${PROJECT_SOURCE_DIR}/tools/check_pages.py --check $<TARGET_FILE:cudalint>
                ${PROJECT_SOURCE_DIR}/docs)
