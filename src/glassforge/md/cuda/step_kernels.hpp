#pragma once

// The kernels that open and close a step, around the arithmetic that the CPU uses too.

#include "glassforge/md/cuda/eam_kernels.hpp"

namespace glassforge::md::cuda {

/// The first kick and the drift.
template <typename Block>
GLASSFORGE_DEVICE void move_atoms(Block& block, const Arrays& arrays) {
  const Share share = share_of(arrays, block.index);
  Course& course = share.course;
  if (!course.is_running()) return;
  for_each_place(block, share, [&](std::uint32_t index) {
    const std::size_t atom = share.first + index;
    const std::uint32_t type = arrays.types[atom];
    const AxisMotion* axes = course.motion.axes;
    const double impulse =
        course.motion.half_step / arrays.masses[share.sample * arrays.tables.species + type];
    const Force force = arrays.forces[atom];
    atoms::Vec3 v = arrays.velocities[atom], r = arrays.positions[atom];
    v = {kick_before(axes[0], v.x, force.x, impulse), kick_before(axes[1], v.y, force.y, impulse),
         kick_before(axes[2], v.z, force.z, impulse)};
    r = {drift(axes[0], r.x, v.x), drift(axes[1], r.y, v.y), drift(axes[2], r.z, v.z)};
    arrays.velocities[atom] = v;
    arrays.positions[atom] = r;
    if (!(dot(v, v) <= course.most_speed_squared)) return raise_to(course.alarms.too_fast, 1);

    const Fractions at = fractions_of(course.box, r);
    if (course.most_move_squared < 0 ||
        course.metric.between(arrays.anchors[atom], at).squared() > course.most_move_squared) {
      return raise_to(course.alarms.stale_lists, 1);
    }
    arrays.typed_sites[share.first + arrays.slots[atom]] = {at, type};
  });
}

/// Once the box is as it will be at the step's end.
GLASSFORGE_DEVICE void prepare_geometry(Course& course, double cutoff_A, double longest_move_A) {
  if (!is_workable(course.box, course.bulk.atoms)) {
    course.phase = Phase::box_unworkable;
    return;
  }
  course.metric = metric_of(course.box, cutoff_A);
  course.plan =
      plan_lists(course.box, cutoff_A, best_skin_A(cutoff_A, longest_move_A), course.places());
  const double usable =
      course.skin_A > 0 ? usable_skin_A(course.anchor_box, course.box, cutoff_A, course.skin_A) : 0;
  course.most_move_squared = usable > 0 ? static_cast<float>(usable * usable / 4) : -1;
}

GLASSFORGE_DEVICE void open_step(Course& course, const Arrays& arrays) {
  while (course.segment_step == arrays.segments[course.segment].steps) {
    ++course.segment;
    course.segment_step = 0;
  }
  const Segment& segment = arrays.segments[course.segment];
  course.motion = begin_step(segment, course.segment_step, course.seed, course.step, course.bulk);
  course.phase = Phase::stepping;
  ++course.step;
  ++course.segment_step;
  for (const double rate : course.bulk.piston_rates) {
    if (!(std::abs(rate * segment.timestep_fs) <= kLargestStepStrain)) {
      course.phase = Phase::box_ran_away;
      return;
    }
  }
  follow_stretch(course.motion, course.bulk, course.box);
  const double most_speed = kLongestStep_A / segment.timestep_fs;
  course.most_speed_squared = most_speed * most_speed;

  // The fastest of some thousand atoms is about three times as fast as the typical one.
  const double typical_speed =
      std::sqrt(course.bulk.twice_kinetic() / course.bulk.atoms / course.lightest_mass);
  prepare_geometry(course, arrays.tables.cutoff_A, 3 * typical_speed * segment.timestep_fs);
}

GLASSFORGE_DEVICE void close_step(Course& course, const Arrays& arrays) {
  const Segment& segment = arrays.segments[course.segment];
  end_step(segment, course.bulk);
  const Thermo now = thermo_of(course.bulk, course.energy_eV);
  add_step(course.sums, now, counts_energy(segment, course.segment_step));
  if (!ends_sample(segment, course.segment_step)) return;
  arrays.records[course.next_record++] = {course.step, now, course.sums};
  course.sums = {};
}

/// One thread's work between two steps.
GLASSFORGE_DEVICE void turn_step(Course& course, const Arrays& arrays, const AtomSums& total) {
  if (!std::isfinite(total[0] + total[1] + total[2])) course.alarms.too_fast = 1;
  if (!has_densities(course)) {
    course.phase = Phase::failed;
    return;
  }
  if (course.alarms.stale_lists != 0) {
    if (course.phase != Phase::restoring) course.anchor_box = course.box;
    course.skin_A = course.plan.skin_A;
    course.alarms.stale_lists = 0;
  }
  if (course.phase == Phase::restoring) {
    course.phase = Phase::starting;
    return prepare_geometry(course, arrays.tables.cutoff_A, 0);
  }
  for (std::size_t part = 0; part < kFirstVirialSum; ++part) {
    course.bulk.kinetic[part] = total[part];
    course.bulk.virial[part] = total[kFirstVirialSum + part];
  }
  course.energy_eV = total[kEnergySum];
  if (course.phase == Phase::stepping) close_step(course, arrays);
  if (course.step == course.last_step) {
    course.phase = Phase::finished;
  } else {
    course.has_weak_forces = std::sqrt(total[kSquaredForceSum] / course.bulk.atoms) <
                             arrays.tables.weakest_force_eV_per_A;
    open_step(course, arrays);
  }
}

/// Adds up a sample's blocks, ends its step and begins the next.
template <typename Block>
GLASSFORGE_DEVICE void conclude_step(Block& block, const Arrays& arrays) {
  Course& course = arrays.courses[block.index];
  if (!course.is_running()) return;
  const bool has_sums = course.phase != Phase::restoring && has_densities(course);
  const std::uint32_t blocks = has_sums ? blocks_for(course.atom_count) : 0;
  const AtomSums* block_sums = arrays.block_sums + course.first_place / kBlockThreads;
  const auto of_thread = [&](std::uint32_t thread) {
    AtomSums total{};
    for (std::uint32_t index = thread; index < blocks; index += kBlockThreads) {
      GLASSFORGE_UNROLL
      for (std::size_t part = 0; part < total.size(); ++part)
        total[part] += block_sums[index][part];
    }
    return total;
  };
  block.sum(of_thread, [&](const AtomSums& total) {
    // A copy stays in registers, where the original would be stored and loaded again and again.
    Course copy = course;
    turn_step(copy, arrays, total);
    course = copy;
  });
}

}  // namespace glassforge::md::cuda
