# Settles GLASSFORGE_CUDA into glassforge_with_cuda, and enables the language if that is true.
set(glassforge_with_cuda OFF)
string(TOUPPER "${GLASSFORGE_CUDA}" cuda_choice)
if(NOT cuda_choice)
  return()
endif()

if(cuda_choice STREQUAL "AUTO")
  find_program(nvcc NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc NO_CACHE)
  if(NOT nvcc)
    return()
  endif()
  # enable_language() cannot fail softly, and many toolkits refuse the compiler or the C library
  # beside them, so a project of its own tries first.
  file(REAL_PATH ${nvcc} nvcc_file)
  file(TIMESTAMP ${nvcc_file} nvcc_date)
  set(toolchain "${nvcc} ${nvcc_date} ${CMAKE_CXX_COMPILER_VERSION} $ENV{CUDAHOSTCXX}")
  set(trial ${PROJECT_BINARY_DIR}/cuda_trial)
  if(NOT toolchain STREQUAL GLASSFORGE_CUDA_TRIED)
    execute_process(
      COMMAND ${CMAKE_COMMAND} --fresh -S ${CMAKE_CURRENT_LIST_DIR}/cuda_trial -B ${trial}
              -G ${CMAKE_GENERATOR} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
              -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CUDA_COMPILER=${nvcc}
      RESULT_VARIABLE status OUTPUT_FILE ${trial}.log ERROR_FILE ${trial}.log)
    set(GLASSFORGE_CUDA_TRIED "${toolchain}" CACHE INTERNAL "")
    set(GLASSFORGE_CUDA_TRIAL_STATUS "${status}" CACHE INTERNAL "")
  endif()
  if(NOT GLASSFORGE_CUDA_TRIAL_STATUS EQUAL 0)
    message(WARNING "${nvcc} does not work here (see ${trial}.log), so CUDA is left out.")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${nvcc})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/EnableCuda.cmake)
set(glassforge_with_cuda ON)
