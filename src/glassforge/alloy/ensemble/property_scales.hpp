#pragma once

#include <array>

#include "glassforge/alloy/properties.hpp"

namespace glassforge::alloy {

/// How much the logarithm of each property differs between families of glasses; for density, how
/// much a correction to the ideal density could. It is the networks' unit, and the doubt about an
/// alloy unlike any in training.
inline constexpr std::array<double, kPropertyCount> kLogScale = {0.3,  0.4,  0.3,  0.3,  0.3,
                                                                 0.15, 0.15, 0.15, 0.15, 1.5};

}  // namespace glassforge::alloy
