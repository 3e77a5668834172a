find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(test_support OBJECT support/files.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PRIVATE GLASSFORGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC glassforge_core GTest::gmock GTest::gtest_main rapidcheck)

foreach(layer IN LISTS GLASSFORGE_LAYERS)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(sources)
    add_executable(${layer}_tests ${sources})
    target_link_libraries(${layer}_tests PRIVATE glassforge_${layer} test_support)
    # The work is in the library; optimising the tests themselves only costs compile time.
    target_compile_options(${layer}_tests PRIVATE -O0)
    add_test(NAME ${layer} COMMAND ${layer}_tests --gtest_brief=1)
  endif()
endforeach()

# Except for the GPU's kernels, which the tests compile for the host.
set_source_files_properties(md/host_card.cpp PROPERTIES COMPILE_OPTIONS -O2)

# Every build compiles the fuzz targets and replays their inputs; one with libFuzzer can run them.
add_library(fuzz_targets OBJECT fuzz/targets.cpp)
target_include_directories(fuzz_targets PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${ZIP_INCLUDE_DIR})
target_link_libraries(fuzz_targets PUBLIC glassforge_alloy glassforge_lab)
target_compile_options(fuzz_targets PRIVATE -O0)
add_executable(fuzz_tests fuzz/replay_test.cpp)
target_link_libraries(fuzz_tests PRIVATE fuzz_targets test_support)
target_compile_options(fuzz_tests PRIVATE -O0)
add_test(NAME fuzz COMMAND fuzz_tests --gtest_brief=1)
add_library(fuzz_entry OBJECT fuzz/libfuzzer.cpp)
target_link_libraries(fuzz_entry PRIVATE fuzz_targets)
if(GLASSFORGE_SANITIZER STREQUAL "address")
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_entry fuzz_targets -fsanitize=fuzzer)
endif()
