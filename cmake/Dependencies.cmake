# A conda environment's compiler goes with that environment's libraries, not with the system's.
if(NOT "$ENV{CONDA_PREFIX}" STREQUAL "")
  set(conda_prefix $ENV{CONDA_PREFIX})
  cmake_path(IS_PREFIX conda_prefix ${CMAKE_CXX_COMPILER} compiler_is_condas)
  if(compiler_is_condas)
    list(APPEND CMAKE_PREFIX_PATH ${conda_prefix})
  endif()
endif()

find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(pugixml REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)

# Voro++ ships no CMake package, and Debian's for libzip fails without libzip's own programs.
find_path(VORO_INCLUDE_DIR voro++.hh PATH_SUFFIXES voro++ REQUIRED)
find_library(VORO_LIBRARY voro++ REQUIRED)
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

# Plotly's browser bundle comes with its Python package: pip's, conda's or Debian's.
find_package(Python 3.10 COMPONENTS Interpreter)
if(Python_FOUND AND NOT PLOTLY_SCRIPT)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
            "import importlib.util as u; print(u.find_spec('plotly').submodule_search_locations[0])"
    OUTPUT_VARIABLE plotly_package OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
find_file(PLOTLY_SCRIPT NAMES plotly.min.js plotly.js
          PATHS ${plotly_package}/package_data /usr/share/python3-plotly NO_DEFAULT_PATH REQUIRED)
