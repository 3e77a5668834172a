#pragma once

#include <string_view>

#include "glassforge/md/engine.hpp"

namespace glassforge::md::cuda {

/// Throws Error unless a card's result is within mixed precision of the CPU's reference kernel.
void check_against_cpu(const Evaluation& on_card, const Evaluation& on_cpu,
                       std::string_view card_name);

}  // namespace glassforge::md::cuda
