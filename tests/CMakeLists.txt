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
