if(NOT DEFINED CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
  set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
endif()
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Machine code for the A100's family and the H100, and PTX, which the driver compiles for others.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90-real)
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)

set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
# CMake 3.25.1 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
# Kernels call constexpr functions, such as std::array's, whose assertions exist only on the host.
string(APPEND CMAKE_CUDA_FLAGS " --expt-relaxed-constexpr -D_GLIBCXX_NO_ASSERTIONS -lineinfo")
string(APPEND CMAKE_CUDA_FLAGS " -Werror cross-execution-space-call")
# The static runtime lets the program start where there is no toolkit and no driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
