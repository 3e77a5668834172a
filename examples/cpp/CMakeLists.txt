# After `cmake --install` of glassforge into PREFIX:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/stiffness Cu50Zr50
cmake_minimum_required(VERSION 3.25)
project(stiffness LANGUAGES CXX)

find_package(glassforge 0.1 REQUIRED)

add_executable(stiffness stiffness.cpp)
target_link_libraries(stiffness PRIVATE glassforge::glassforge)
