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
