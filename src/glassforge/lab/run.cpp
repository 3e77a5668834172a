#include "glassforge/lab/run.hpp"

#include <algorithm>

#include "glassforge/atoms/neighbours.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::lab {
namespace {

constexpr double kMostSteps = 1e12;
constexpr std::int64_t kMostThermoRows = 2'000'000;

}  // namespace

void Plan::add(std::string stage, const md::Segment& segment) {
  if (segment.steps == 0) return;
  segments.push_back(segment);
  stages.push_back(std::move(stage));
}

double Plan::time_ps() const {
  double time_fs = 0;
  for (const md::Segment& part : segments) {
    time_fs += static_cast<double>(part.steps) * part.timestep_fs;
  }
  return time_fs / 1000;
}

Run::Run(const md::Potential& potential, std::uint64_t seed)
    : potential_name_(potential.name),
      potential_checksum_(potential.checksum),
      potential_caveat_(potential.caveat),
      elements_(join(potential.symbols, " ")),
      masses_amu_(potential.masses_amu),
      seed_(seed) {}

std::vector<Cell> Run::settings() const {
  std::vector<Cell> cells = own_settings();
  cells.emplace_back("types", elements_);
  cells.emplace_back("potential_sha256", potential_checksum_);
  // As text, since a Cell's number would round a 64-bit seed.
  cells.emplace_back("seed", std::to_string(seed_));
  return cells;
}

void Run::use_potential_masses(atoms::Frame& frame) const {
  const std::vector<std::size_t> counts = frame.type_counts();
  for (std::size_t type = 0; type < counts.size(); ++type) {
    double& mass = frame.species[type].mass_amu;
    if (counts[type] > 0 || mass == 0) mass = masses_amu_.at(type);
  }
}

void Run::draw_velocities(atoms::Frame& frame, double temperature_K) const {
  use_potential_masses(frame);
  md::draw_velocities(frame, temperature_K, seed_);
}

void Run::start(atoms::Frame frame, Plan plan) {
  md::validate(plan.segments);
  std::int64_t rows = 0;
  for (const md::Segment& part : plan.segments) rows += part.steps / part.sample_every;
  if (rows > kMostThermoRows) {
    refuse("thermo.csv would have {} rows, and the limit is {}; sample less often", rows,
           kMostThermoRows);
  }
  use_potential_masses(frame);
  plan_ = std::move(plan);
  progress_.state = md::start_state(std::move(frame), seed_);
  progress_.samples.clear();
}

void Run::begin(const md::Thermo& first) {
  const md::Segment& opening = plan_.segments.front();
  progress_.samples = {
      {.target_temperature_K = opening.start_temperature_K, .now = first, .mean = first}};
}

md::Job Run::next_stretch(std::int64_t most_steps) {
  const md::SchedulePosition place = md::locate(plan_.segments, state().step);
  const std::int64_t left = plan_.segments[place.segment].steps - place.step;
  return {&progress_.state, plan_.segments, std::min({most_steps, left, longest_stretch()})};
}

void Run::take(const std::vector<md::Sample>& samples) {
  progress_.samples.insert(progress_.samples.end(), samples.begin(), samples.end());
  after_stretch();
}

void Run::resume(md::Checkpoint checkpoint) {
  progress_ = std::move(checkpoint);
  after_resume();
}

double Run::fraction_done() const {
  return static_cast<double>(state().step) / static_cast<double>(plan_.steps());
}

const std::string& Run::stage() const {
  return finished() ? plan_.stages.back()
                    : plan_.stages[md::locate(plan_.segments, state().step).segment];
}

std::int64_t Run::start_of(std::string_view stage) const {
  const auto first = std::find(plan_.stages.begin(), plan_.stages.end(), stage);
  return md::total_steps(md::Schedule(plan_.segments).first(first - plan_.stages.begin()));
}

std::int64_t Run::end_of(std::string_view stage) const {
  const auto last = std::find(plan_.stages.rbegin(), plan_.stages.rend(), stage);
  return md::total_steps(md::Schedule(plan_.segments).first(plan_.stages.rend() - last));
}

md::Thermo Run::mean_of_later_half(std::int64_t first_step, std::int64_t last_step) const {
  md::Thermo mean;
  double steps = 0;
  const auto& samples = progress_.samples;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    const md::Sample& sample = samples[i];
    if (2 * sample.step <= first_step + last_step || sample.step > last_step) continue;
    const auto weight = static_cast<double>(sample.step - samples[i - 1].step);
    steps += weight;
    const auto include = [&](double& running, double value) {
      running += (value - running) * weight / steps;
    };
    include(mean.temperature_K, sample.mean.temperature_K);
    include(mean.potential_energy_eV, sample.mean.potential_energy_eV);
    include(mean.kinetic_energy_eV, sample.mean.kinetic_energy_eV);
    include(mean.volume_A3, sample.mean.volume_A3);
    for (std::size_t k = 0; k < 6; ++k) include(mean.stress_GPa[k], sample.mean.stress_GPa[k]);
    for (std::size_t k = 0; k < 3; ++k) include(mean.lengths_A[k], sample.mean.lengths_A[k]);
  }
  return mean;
}

double Run::density_g_cm3(double volume_A3) const {
  const atoms::Frame& atoms = state().frame;
  return atoms.density_g_cm3().value_or(kMissing) * atoms.box.volume() / volume_A3;
}

void Run::remember_positions(const std::string& name) {
  const atoms::Frame& atoms = state().frame;
  std::vector<double>& values = progress_.records[name];
  values.clear();
  const auto keep = [&](const atoms::Vec3& v) { values.insert(values.end(), {v.x, v.y, v.z}); };
  keep(atoms.box.origin);
  keep(atoms.box.lengths);
  for (const atoms::Vec3& position : atoms.positions) keep(position);
}

atoms::Frame Run::recall_positions(const std::string& name) const {
  const std::vector<double>& values = progress_.records.at(name);
  const auto vector = [&](std::size_t i) {
    return atoms::Vec3{values[3 * i], values[3 * i + 1], values[3 * i + 2]};
  };
  atoms::Frame earlier = state().frame;
  earlier.velocities.clear();
  earlier.box.origin = vector(0);
  earlier.box.lengths = vector(1);
  for (std::size_t i = 0; i < earlier.size(); ++i) earlier.positions[i] = vector(i + 2);
  return earlier;
}

atoms::Frame Run::frame() const {
  atoms::Frame wrapped = state().frame;
  wrapped.images.resize(wrapped.size());
  atoms::wrap(wrapped);
  wrapped.step = state().step;
  wrapped.time_fs = 1000 * plan_.time_ps();
  if (!finished()) {
    const md::SchedulePosition place = md::locate(plan_.segments, state().step);
    wrapped.time_fs = place.segment_start_fs +
                      static_cast<double>(place.step) * plan_.segments[place.segment].timestep_fs;
  }
  return wrapped;
}

Table Run::thermo() const {
  const double unit_volume_density = density_g_cm3(1);
  Table table{.name = "thermo"};
  for (const md::Sample& sample : progress_.samples) {
    const md::Thermo& now = sample.now;
    const bool thermostat = plan_.segments[sample.segment].thermostat;
    table.add_row({{"step", sample.step},
                   {"time_ps", sample.time_fs / 1000},
                   {"stage", plan_.stages[sample.segment]},
                   {"target_temperature_K", thermostat ? sample.target_temperature_K : kMissing},
                   {"temperature_K", now.temperature_K},
                   {"potential_energy_eV", now.potential_energy_eV},
                   {"kinetic_energy_eV", now.kinetic_energy_eV},
                   {"total_energy_eV", now.potential_energy_eV + now.kinetic_energy_eV},
                   {"pressure_GPa", pressure_GPa(now)},
                   {"stress_xx_GPa", now.stress_GPa[0]},
                   {"stress_yy_GPa", now.stress_GPa[1]},
                   {"stress_zz_GPa", now.stress_GPa[2]},
                   {"stress_xy_GPa", now.stress_GPa[3]},
                   {"stress_xz_GPa", now.stress_GPa[4]},
                   {"stress_yz_GPa", now.stress_GPa[5]},
                   {"Lx_A", now.lengths_A[0]},
                   {"Ly_A", now.lengths_A[1]},
                   {"Lz_A", now.lengths_A[2]},
                   {"volume_A3", now.volume_A3},
                   {"density_g_cm3", unit_volume_density / now.volume_A3},
                   {"mean_temperature_K", sample.mean.temperature_K},
                   {"mean_potential_energy_eV", sample.mean.potential_energy_eV},
                   {"mean_pressure_GPa", pressure_GPa(sample.mean)},
                   {"mean_volume_A3", sample.mean.volume_A3}});
  }
  for (Column& column : table.columns) {
    if (column.name.ends_with("energy_eV")) column.digits = 8;
  }
  return table;
}

double pressure_GPa(const md::Thermo& thermo) {
  return -(thermo.stress_GPa[0] + thermo.stress_GPa[1] + thermo.stress_GPa[2]) / 3;
}

double default_timestep_fs(const md::Potential& potential) {
  const auto& masses = potential.masses_amu;
  const double lightest = *std::min_element(masses.begin(), masses.end());
  return lightest > 20 ? 2 : lightest > 6 ? 1 : 0.25;
}

std::int64_t steps_for(double time_ps, double timestep_fs) {
  const double steps = 1000 * time_ps / timestep_fs;
  if (!(steps >= 0 && steps <= kMostSteps)) {
    refuse(
        "{:.3g} ps at {} fs takes {:.3g} steps, and the limit is {:g}; check the times and rates "
        "(rates are per second, such as 1e12 K/s or 1e9 /s)",
        time_ps, timestep_fs, steps, kMostSteps);
  }
  // Up, but not for a rounding error.
  return static_cast<std::int64_t>(std::ceil(steps * (1 - 1e-13)));
}

std::int64_t sample_interval(std::int64_t steps, std::int64_t samples) {
  const std::int64_t span = samples * md::kEnergyEvery;
  return std::max<std::int64_t>(1, (steps + span - 1) / span) * md::kEnergyEvery;
}

std::optional<std::string> find_overlap(const atoms::Frame& frame) {
  // Shorter than any bond, but for those of hydrogen.
  constexpr double kClosest_A = 1.0;
  constexpr double kClosestToHydrogen_A = 0.5;
  const auto is_hydrogen = [&](std::size_t i) {
    return frame.species[frame.types[i]].symbol == "H";
  };
  const atoms::NeighbourSearch search(frame.box, frame.positions, kClosest_A);
  std::vector<atoms::Neighbour> near;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    search.around(i, near);
    for (const atoms::Neighbour& j : near) {
      const double distance = std::sqrt(j.distance_squared);
      if (distance > kClosestToHydrogen_A && (is_hydrogen(i) || is_hydrogen(j.atom))) continue;
      return fmt::format("atom {} is {:.2f} Å from atom {}", frame.ids[i], distance,
                         frame.ids[j.atom]);
    }
  }
  return {};
}

void require_runnable(const atoms::Frame& frame) {
  if (frame.box.is_triclinic() || !frame.box.is_periodic()) {
    refuse(
        "dynamics needs an orthogonal box that is periodic along all three axes, and this one "
        "is {}",
        frame.box.is_triclinic() ? "triclinic" : "open");
  }
  if (frame.size() < 2) refuse("dynamics needs at least two atoms");
  if (const auto overlap = find_overlap(frame)) {
    refuse(
        "step 0: {}, which would blow the sample apart; remove one, or relax the sample first "
        "with `glassforge energy --minimize --save FILE`",
        *overlap);
  }
}

}  // namespace glassforge::lab
