#pragma once

/// Marks a function that GPU kernels call too. A constexpr function needs no mark.
#ifdef __CUDACC__
#define GLASSFORGE_HOST_DEVICE __host__ __device__
#else
#define GLASSFORGE_HOST_DEVICE
#endif
