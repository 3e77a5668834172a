#pragma once

// What any back end checks before and during a run, and how it words what it finds.

#include <span>

#include "glassforge/md/dynamics.hpp"
#include "glassforge/md/engine.hpp"

namespace glassforge::md {

/// Refuses a frame without atoms or with numbers that are not finite.
void check_frame(const Potential& potential, const atoms::Frame& frame);

/// Also refuses a bad schedule, and a box that is not periodic.
void check_job(const Potential& potential, const Job& job);

/// Refuses two atoms nearer than kClosestApproach_A. `frame` gives the atoms' names.
void check_for_overlap(const atoms::Box& box, std::span<const atoms::Vec3> positions,
                       const atoms::Frame& frame, std::int64_t step);

/// Refuses pistons that have run away.
void check_box_motion(const Segment& segment, const Bulk& bulk, std::int64_t step);

/// Names the fastest atom.
[[noreturn]] void report_blow_up(std::span<const atoms::Vec3> velocities, const atoms::Frame& frame,
                                 const Segment& segment, std::int64_t step);

}  // namespace glassforge::md
