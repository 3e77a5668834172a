#pragma once

// What comparing two frames of one sample needs.

#include <string_view>

#include "glassforge/atoms/frame.hpp"

namespace glassforge::analysis {

/// Refuses frames that do not hold the same atoms. `earlier_name` is for the message.
void require_same_atoms(const atoms::Frame& earlier, const atoms::Frame& later,
                        std::string_view earlier_name);

/// The later box, with the edges that the earlier ones have become. LAMMPS flips a sheared box to
/// an equivalent one of smaller tilt, which only the atoms' places in it reveal.
atoms::Box unflipped_box(const atoms::Frame& earlier, const atoms::Frame& later);

}  // namespace glassforge::analysis
