# Settles GLASSFORGE_SANITIZER into compiler options. The build under "address" also feeds libFuzzer.
set(glassforge_simd_options -O3)
if(NOT GLASSFORGE_SANITIZER)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "GLASSFORGE_SANITIZER needs clang, for libFuzzer and for its OpenMP library.")
endif()

if(GLASSFORGE_SANITIZER STREQUAL "address")
  # The checks on every pointer are slow to compile, and add little to the address sanitizer's.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=null,object-size,alignment,vptr
                 -fno-sanitize-recover=all)
  add_compile_options(-fsanitize=fuzzer-no-link)
elseif(GLASSFORGE_SANITIZER STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
  # It does not see loads and stores of over 16 bytes, so the kernels get SSE4 or NEON alone.
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_compile_options(-msse4.2 -mpclmul -maes)
  endif()
else()
  message(FATAL_ERROR "GLASSFORGE_SANITIZER is address or thread, not ${GLASSFORGE_SANITIZER}.")
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")
add_compile_options(${sanitizers} -Wno-pass-failed)
add_link_options(${sanitizers})
# The kernels parse nothing, and counting their branches would slow every test.
set(glassforge_simd_options -fno-sanitize=fuzzer-no-link)
