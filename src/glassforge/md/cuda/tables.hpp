#pragma once

#include "glassforge/md/cuda/card_memory.hpp"
#include "glassforge/md/potentials/potential.hpp"

namespace glassforge::md::cuda {

/// Fits the potential and puts it on the card, in memory that serves nothing else.
Tables upload_tables(const Potential& potential, CardMemory& memory);

}  // namespace glassforge::md::cuda
