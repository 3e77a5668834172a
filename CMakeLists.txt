cmake_minimum_required(VERSION 3.25)
project(glassforge VERSION 0.1.0 LANGUAGES CXX)

option(GLASSFORGE_TESTS "Build the tests" OFF)
option(GLASSFORGE_BENCH "Build the benchmark programs" OFF)
option(GLASSFORGE_PYTHON "Build the Python module" OFF)
option(GLASSFORGE_CUDA "Build the CUDA back end" OFF)
option(CMAKE_UNITY_BUILD "Compile each layer as one file, which is several times quicker" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;-fno-math-errno;-fno-semantic-interposition>")

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

set(GLASSFORGE_LAYERS core learn alloy atoms analysis md lab report commands)
add_subdirectory(src/glassforge)

add_executable(glassforge_cli cli/main.cpp cli/terminal.cpp)
set_target_properties(glassforge_cli PROPERTIES OUTPUT_NAME glassforge)
target_link_libraries(glassforge_cli PRIVATE glassforge_commands CLI11::CLI11)
target_compile_options(glassforge_cli PRIVATE -O1)

if(GLASSFORGE_PYTHON)
  add_subdirectory(python)
endif()

if(NOT SKBUILD)
  include(cmake/Install.cmake)
endif()

if(GLASSFORGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(GLASSFORGE_BENCH)
  file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
  foreach(source IN LISTS benchmarks)
    get_filename_component(name ${source} NAME_WE)
    add_executable(bench_${name} ${source})
    target_link_libraries(bench_${name} PRIVATE glassforge_commands)
  endforeach()
endif()
