#pragma once

#include "glassforge/md/cuda/card.hpp"
#include "glassforge/md/engine.hpp"

namespace glassforge::md::cuda {

/// The first forces of every state that is new to the engine are held to the CPU's. If they differ,
/// or the card fails, advance_all() throws, since no other job would fare better. Jobs that do not
/// fit on the card together take turns.
std::unique_ptr<Engine> make_cuda_engine(const Potential& potential, const EngineOptions& options,
                                         std::unique_ptr<Card> card);

}  // namespace glassforge::md::cuda
