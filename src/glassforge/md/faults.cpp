#include "glassforge/md/faults.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/atoms/neighbours.hpp"
#include "glassforge/core/error.hpp"

namespace glassforge::md {
namespace {

std::string atom_label(const atoms::Frame& frame, std::size_t atom) {
  return fmt::format("{} ({})", frame.ids[atom], frame.type_name(frame.types[atom]));
}

void check_finite_vectors(const atoms::Frame& frame, std::span<const atoms::Vec3> vectors,
                          std::string_view what) {
  // Much further out, doubles no longer resolve an atom's motion.
  constexpr double kLargest = 1e7;
  for (std::size_t atom = 0; atom < vectors.size(); ++atom) {
    const atoms::Vec3& v = vectors[atom];
    if (!(dot(v, v) < kLargest * kLargest)) {
      refuse("atom {} has the {} ({}, {}, {}); correct it", atom_label(frame, atom), what, v.x, v.y,
             v.z);
    }
  }
}

}  // namespace

void check_frame(const Potential& potential, const atoms::Frame& frame) {
  if (frame.size() == 0) refuse("the structure has no atoms");
  if (frame.ids.size() != frame.size() || frame.types.size() != frame.size() ||
      (!frame.velocities.empty() && frame.velocities.size() != frame.size())) {
    refuse("the structure's ids, types, positions and velocities differ in number");
  }
  const std::size_t last_type = *std::max_element(frame.types.begin(), frame.types.end());
  if (last_type >= std::min(potential.species(), frame.species.size())) {
    refuse("the structure has atoms of type {}, and the potential has {} elements", last_type + 1,
           potential.species());
  }
  const atoms::Vec3& lengths = frame.box.lengths;
  const bool has_volume = std::min({lengths.x, lengths.y, lengths.z}) > 0;
  if (frame.box.is_periodic() && !(has_volume && std::isfinite(frame.box.volume()))) {
    refuse("{} x {} x {} Å is not a box", lengths.x, lengths.y, lengths.z);
  }
  check_finite_vectors(frame, frame.positions, "position");
  check_finite_vectors(frame, frame.velocities, "velocity");
}

void check_job(const Potential& potential, const Job& job) {
  check_frame(potential, job.state->frame);
  validate(job.schedule);
  if (job.state->step < 0) refuse("a run cannot be at step {}", job.state->step);
  if (!job.state->frame.box.is_periodic()) {
    refuse("dynamics needs a periodic box; for a free surface, make it periodic with some vacuum");
  }
}

void check_for_overlap(const atoms::Box& box, std::span<const atoms::Vec3> positions,
                       const atoms::Frame& frame, std::int64_t step) {
  const atoms::NeighbourSearch search(box, positions, kClosestApproach_A);
  std::vector<atoms::Neighbour> found;
  for (std::size_t atom = 0; atom < positions.size(); ++atom) {
    search.around(atom, found);
    if (found.empty()) continue;
    refuse("step {}: atoms {} and {} are only {:.2f} Å apart; {}", step, atom_label(frame, atom),
           atom_label(frame, found[0].atom), std::sqrt(found[0].distance_squared),
           step == 0 ? "remove one of them, or minimise the energy first"
                     : "use a shorter time step, or a potential made for these conditions");
  }
}

void check_box_motion(const Segment& segment, const Bulk& bulk, std::int64_t step) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double strain = bulk.piston_rates[axis] * segment.timestep_fs;
    if (std::abs(strain) <= kLargestStepStrain) continue;
    refuse(
        "step {}: the box blew up, changing by {:.0f}% along {} in one step; "
        "use a shorter time step, or first relax the structure in a fixed box",
        step, 100 * strain, "xyz"[axis]);
  }
}

void report_blow_up(std::span<const atoms::Vec3> velocities, const atoms::Frame& frame,
                    const Segment& segment, std::int64_t step) {
  std::size_t fastest = 0;
  for (std::size_t atom = 0; atom < velocities.size(); ++atom) {
    if (!std::isfinite(norm(velocities[fastest]))) break;
    if (!(norm(velocities[atom]) <= norm(velocities[fastest]))) fastest = atom;
  }
  constexpr double kUsualTimestep_fs = 2;
  refuse("step {}: the run blew up, with atom {} moving {:.3g} Å in one step of {} fs; {}", step,
         atom_label(frame, fastest), norm(velocities[fastest]) * segment.timestep_fs,
         segment.timestep_fs,
         segment.timestep_fs > kUsualTimestep_fs
             ? "use a time step of 1 or 2 fs"
             : "minimise the energy first, or use a shorter time step or a lower temperature");
}

}  // namespace glassforge::md
