#pragma once

#include "glassforge/atoms/frame.hpp"
#include "glassforge/md/engine.hpp"
#include "glassforge/md/potentials/potential.hpp"

namespace glassforge::md {

/// The plain double-precision kernel that every fast one is held to. It takes any box: thin,
/// tilted or open. The frame's types are the potential's species. The result depends on the frame
/// alone, not on threads or earlier calls. Refuses two atoms at one point.
Evaluation evaluate_reference(const Potential& potential, const atoms::Frame& frame,
                              int threads = 1);

}  // namespace glassforge::md
