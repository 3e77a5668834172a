#include "glassforge/md/cuda/batch.hpp"

#include <algorithm>

#include "glassforge/md/faults.hpp"
#include "glassforge/md/potentials/pair_fit.hpp"
#include "glassforge/md/thermo.hpp"

namespace glassforge::md::cuda {
namespace {

/// So that a long call ends soon after its last sample has failed.
constexpr std::int64_t kStepsBetweenLooks = 1000;

/// An anchor from either device serves, but one from a damaged state must not reach the kernels.
bool has_usable_anchor(const State& state) {
  constexpr double kThickestSkin_A = 3;
  const ListAnchor& anchor = state.anchor;
  return anchor.fractions.size() == state.frame.size() && anchor.skin_A > 0 &&
         anchor.skin_A <= kThickestSkin_A &&
         is_workable(anchor.box, static_cast<double>(state.frame.size()));
}

std::size_t most_records(const Job& job) {
  std::int64_t records = 0;
  for (const Segment& segment : job.schedule) {
    records += std::min(job.steps, segment.steps) / segment.sample_every + 2;
  }
  return static_cast<std::size_t>(std::min(records, steps_to_make(job)));
}

/// Without its place in the batch.
Course course_of(const Job& job, double cutoff_A) {
  const State& state = *job.state;
  Course course{.atom_count = static_cast<std::uint32_t>(state.frame.size()),
                .phase = Phase::restoring,
                .seed = state.seed,
                .step = state.step,
                .last_step = state.step + steps_to_make(job),
                .box = state.frame.box,
                .bulk = bulk_of(state),
                .sums = state.sums,
                .has_weak_forces = state.fit_level >= kFinestFit,
                .most_speed_squared = HUGE_VAL};
  if (course.last_step > course.step) {
    const SchedulePosition position = locate(job.schedule, state.step);
    course.segment = position.segment;
    course.segment_step = position.step;
  }
  if (has_usable_anchor(state)) {
    course.anchor_box = state.anchor.box;
    course.plan = plan_lists(state.anchor.box, cutoff_A, state.anchor.skin_A, course.places());
    course.alarms.stale_lists = 1;
  }
  return course;
}

std::uint32_t staged_bytes(std::uint32_t cubics) {
  return cubics <= kMostStagedCubics ? cubics * sizeof(Cubic) : 0;
}

[[noreturn]] void refuse_box(const atoms::Box& box, std::size_t atom_count) {
  refuse(
      "{} atoms in a box of {:.5g} x {:.5g} x {:.5g} Å are beyond --device cuda, which takes boxes "
      "of {} to {} Å with {} Å³ an atom or more; check the units and the pressure",
      atom_count, box.lengths.x, box.lengths.y, box.lengths.z, kLeastWidth_A, kLongestEdge_A,
      kLeastVolume_A3_per_atom);
}

}  // namespace

void check_box(const atoms::Box& box, std::size_t atom_count) {
  if (atom_count > kSlotMask) {
    refuse("--device cuda takes up to {} atoms in a sample, not {}", kSlotMask, atom_count);
  }
  if (!is_workable(box, static_cast<double>(atom_count))) refuse_box(box, atom_count);
}

Batch::Batch(CardMemory& memory, const Tables& tables, const Potential& potential,
             std::span<const Job> jobs, std::uint32_t most_neighbours)
    : memory_(memory), jobs_(jobs) {
  arrays_.tables = tables;
  lay_out(most_neighbours);
  upload(potential);
  launch_list_build();
  launch(Kernel::conclude);
  launch_step();
}

void Batch::lay_out(std::uint32_t most_neighbours) {
  std::size_t places = 0, records = 0, atom_count = 0;
  for (const Job& job : jobs_) {
    Course& course = courses_.emplace_back(course_of(job, arrays_.tables.cutoff_A));
    course.first_place = places;
    course.segment += segments_.size();
    course.next_record = first_records_.emplace_back(records);
    segments_.insert(segments_.end(), job.schedule.begin(), job.schedule.end());
    places += course.places();
    records += most_records(job);
    atom_count += course.atom_count;
  }
  blocks_ = static_cast<std::uint32_t>(places / kBlockThreads);

  Arrays& a = arrays_;
  a.most_groups = (most_neighbours + kGroupEntries - 1) / kGroupEntries;
  memory_.want(a.lists, places * a.most_groups);
  memory_.want(a.courses, jobs_.size());
  memory_.want(a.segments, segments_.size());
  memory_.want(a.records, records);
  memory_.want(a.masses, jobs_.size() * a.tables.species);
  memory_.want(a.block_samples, blocks_);
  memory_.want(a.block_sums, blocks_);
  const auto want_for_each_place = [&](auto*&... array) { (memory_.want(array, places), ...); };
  want_for_each_place(a.types, a.positions, a.velocities, a.forces, a.anchors, a.slots,
                      a.cell_counts, a.bins, a.arrivals, a.slot_atoms, a.typed_sites,
                      a.embedded_sites, a.embedding_energies, a.list_lengths);
  memory_.provide(fmt::format("{} atoms", atom_count));
  memory_.clear(a.forces, places);
  memory_.clear(a.cell_counts, places);
}

void Batch::upload(const Potential& potential) {
  std::vector<double> masses;
  std::vector<std::uint32_t> block_samples;
  for (std::uint32_t sample = 0; sample < jobs_.size(); ++sample) {
    const State& state = *jobs_[sample].state;
    Course& course = courses_[sample];
    course.lightest_mass = HUGE_VAL;
    for (const double mass_amu : masses_amu(potential, state.frame)) {
      masses.push_back(mass_amu * kEV_per_amu_A2_fs2);
      course.lightest_mass = std::min(course.lightest_mass, masses.back());
    }
    block_samples.insert(block_samples.end(), blocks_for(course.atom_count), sample);

    const std::size_t first = course.first_place;
    memory_.upload(arrays_.types + first, state.frame.types);
    memory_.upload(arrays_.positions + first, state.frame.positions);
    memory_.upload(arrays_.velocities + first, state.frame.velocities);
    if (state.frame.velocities.empty())
      memory_.clear(arrays_.velocities + first, course.atom_count);
    if (course.alarms.stale_lists != 0)
      memory_.upload(arrays_.anchors + first, state.anchor.fractions);
  }
  memory_.upload(arrays_.courses, courses_);
  memory_.upload(arrays_.segments, segments_);
  memory_.upload(arrays_.masses, masses);
  memory_.upload(arrays_.block_samples, block_samples);
}

void Batch::launch(Kernel kernel) {
  Launch launch{kernel, blocks_, 0};
  if (kernel == Kernel::offset_cells || kernel == Kernel::conclude) {
    launch.blocks = static_cast<std::uint32_t>(jobs_.size());
  }
  if (kernel == Kernel::offset_cells) launch.shared_bytes = kBlockThreads * sizeof(std::uint32_t);
  if (kernel == Kernel::density)
    launch.shared_bytes = staged_bytes(arrays_.tables.small.density_cubics);
  if (kernel == Kernel::force) launch.shared_bytes = staged_bytes(arrays_.tables.small.all_cubics);
  memory_.card().launch(launch, arrays_);
}

void Batch::launch_list_build() {
  using enum Kernel;
  for (const Kernel kernel : {count_cells, offset_cells, fill_cells, order_cells, build_lists}) {
    launch(kernel);
  }
}

void Batch::launch_step() {
  launch(Kernel::move);
  launch_list_build();
  launch(Kernel::density);
  launch(Kernel::force);
  launch(Kernel::conclude);
}

void Batch::refresh() { memory_.download(courses_, arrays_.courses, jobs_.size()); }

void Batch::run() {
  std::int64_t left = 0;
  for (const Job& job : jobs_) left = std::max(left, steps_to_make(job));
  do {
    for (std::int64_t step = 0; step < kStepsBetweenLooks && left > 0; ++step, --left)
      launch_step();
    refresh();
  } while (left > 0 &&
           std::any_of(courses_.begin(), courses_.end(), std::mem_fn(&Course::is_running)));
}

Evaluation Batch::first_forces(std::size_t sample) const {
  const Course& course = courses_[sample];
  std::vector<Force> forces;
  memory_.download(forces, arrays_.forces + course.first_place, course.atom_count);
  Evaluation result{.energy_eV = course.energy_eV};
  result.forces_eV_per_A.reserve(forces.size());
  for (const Force& force : forces) result.forces_eV_per_A.push_back({force.x, force.y, force.z});
  const double volume = jobs_[sample].state->frame.box.volume();
  for (std::size_t part = 0; part < result.stress_GPa.size(); ++part) {
    result.stress_GPa[part] = -course.bulk.virial[part] / volume * kGPa_per_eV_A3;
  }
  return result;
}

void Batch::report_failure(std::size_t sample) const {
  const Course& course = courses_[sample];
  const atoms::Frame& frame = jobs_[sample].state->frame;
  const Segment& segment = segments_[course.segment];
  if (course.phase == Phase::box_ran_away) check_box_motion(segment, course.bulk, course.step);
  if (course.phase == Phase::box_unworkable) refuse_box(course.box, frame.size());
  std::vector<atoms::Vec3> vectors;
  if (course.alarms.too_fast != 0) {
    memory_.download(vectors, arrays_.velocities + course.first_place, frame.size());
    report_blow_up(vectors, frame, segment, course.step);
  }
  if (course.phase == Phase::failed) {
    memory_.download(vectors, arrays_.positions + course.first_place, frame.size());
    check_for_overlap(course.box, vectors, frame, course.step);
  }
  if (course.alarms.overflow != 0) {
    refuse("step {}: an atom has {} neighbours; check the units of the structure and the potential",
           course.step, course.alarms.overflow);
  }
  fail("step {}: {} stopped the run for a cause that the CPU cannot find; use --device cpu",
       course.step, memory_.card().name());
}

std::vector<Sample> Batch::store(std::size_t sample) {
  const Course& course = courses_[sample];
  std::vector<Record> records;
  memory_.download(records, arrays_.records + first_records_[sample],
                   course.next_record - first_records_[sample]);
  memory_.download(positions_, arrays_.positions + course.first_place, course.atom_count);
  memory_.download(velocities_, arrays_.velocities + course.first_place, course.atom_count);
  memory_.download(anchors_, arrays_.anchors + course.first_place, course.atom_count);
  std::vector<Sample> samples;
  samples.reserve(records.size());
  for (Record& record : records) {
    samples.push_back(take_sample(jobs_[sample].schedule, record.step, record.now, record.sums));
  }

  State& state = *jobs_[sample].state;
  state.frame.positions.swap(positions_);
  state.frame.velocities.swap(velocities_);
  state.anchor.fractions.swap(anchors_);
  state.anchor.box = course.anchor_box;
  state.anchor.skin_A = course.skin_A;
  state.frame.box = course.box;
  state.step = course.step;
  state.sums = course.sums;
  state.fit_level = course.has_weak_forces ? kFinestFit : kFinestFit - 1;
  std::copy_n(course.bulk.piston_rates, 3, state.piston_rates_per_fs.begin());
  std::copy_n(course.bulk.segment_start_lengths, 3, state.segment_start_lengths_A.begin());
  return samples;
}

}  // namespace glassforge::md::cuda
