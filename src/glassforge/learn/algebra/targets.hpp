#pragma once

// Comes before Highway's headers. Processors older than AVX2 get the portable code, and rows are
// too short for scalable vectors.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
