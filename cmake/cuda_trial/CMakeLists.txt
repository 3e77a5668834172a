# Configures only if nvcc compiles and links C++20 with this compiler's standard library.
cmake_minimum_required(VERSION 3.25)
project(cuda_trial LANGUAGES CXX)
include(../EnableCuda.cmake)

file(WRITE ${PROJECT_BINARY_DIR}/trial.cu [[
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>
__global__ void kernel(std::array<double, 2>* pair) { (*pair)[0] = std::max(std::exp((*pair)[1]), 1.0); }
int main() { kernel<<<1, 1>>>(nullptr); }
]])
separate_arguments(flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS}")
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20 ${flags} -ccbin ${CMAKE_CUDA_HOST_COMPILER} trial.cu
                WORKING_DIRECTORY ${PROJECT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
