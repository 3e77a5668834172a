#include "glassforge/lab/dynamics.hpp"

#include <algorithm>

#include "glassforge/core/text.hpp"
#include "glassforge/lab/melt.hpp"

namespace glassforge::lab {
namespace {

void check_dynamics(const DynamicsSettings& settings) {
  const bool thermostat = settings.ensemble != Ensemble::nve;
  if (thermostat && !(settings.temperature_K > 0)) {
    refuse("nvt and npt need a --temperature above zero");
  }
  if ((settings.steps > 0) == !settings.treatment.empty()) {
    refuse("give either --steps or --schedule");
  }
  if (!thermostat && !settings.treatment.empty()) refuse("--schedule needs nvt or npt");
  const bool barostat = settings.ensemble == Ensemble::npt;
  if (settings.axes && barostat != (std::count(settings.axes->begin(), settings.axes->end(),
                                               md::AxisMode::free) > 0)) {
    refuse("--axes: npt needs a free axis, and nve and nvt can have none");
  }
  if (!barostat && settings.pressure_GPa != 0) refuse("--pressure needs --ensemble npt");
}

Plan plan_dynamics(const DynamicsSettings& settings, const Composition& composition,
                   double timestep_fs) {
  const double temperature_K = settings.temperature_K.value_or(0);
  md::Segment segment = settings.ensemble == Ensemble::nve
                            ? md::nve(settings.steps, timestep_fs)
                            : md::nvt(settings.steps, timestep_fs, temperature_K);
  segment.thermostat_time_fs = settings.thermostat_time_fs;
  segment.barostat_time_fs = settings.barostat_time_fs;
  const auto usual = settings.ensemble == Ensemble::npt ? md::AxisMode::free : md::AxisMode::fixed;
  for (std::size_t k = 0; k < 3; ++k) {
    segment.axes[k] = {settings.axes ? (*settings.axes)[k] : usual, 0 - settings.pressure_GPa,
                       settings.strain_rates_per_s[k]};
  }
  double hottest_K = temperature_K;
  for (const HeatStep& step : settings.treatment) {
    hottest_K = std::max(hottest_K, step.target_K.value_or(0));
  }
  segment.coupled = settings.ensemble == Ensemble::npt &&
                    settings.coupled.value_or(!is_surely_solid(composition, hottest_K));
  segment.sample_every = sample_interval(settings.steps, 500);

  Plan plan;
  plan.add("run", segment);
  add_heat_treatment(plan, settings.treatment, segment, std::nullopt);
  if (plan.segments.empty()) refuse("--schedule takes no time; add a hold or a ramp");
  double elapsed_s = 0;
  for (md::Segment& part : plan.segments) {
    part.sample_every = settings.sample_every.value_or(part.sample_every);
    // The engine counts strain from each segment's start, and ours runs from the first.
    for (md::Axis& axis : part.axes) {
      axis.strain_rate_per_s /= 1 + axis.strain_rate_per_s * elapsed_s;
    }
    elapsed_s += static_cast<double>(part.steps) * timestep_fs * 1e-15;
  }
  return plan;
}

}  // namespace

Dynamics::Dynamics(DynamicsSettings settings, atoms::Frame sample, const md::Potential& potential)
    : Run(potential, settings.seed),
      settings_(std::move(settings)),
      sample_checksum_(md::frame_checksum(sample)) {
  check_dynamics(settings_);
  require_runnable(sample);
  use_potential_masses(sample);
  if (const auto wanted_K = settings_.temperature_K) {
    drew_velocities_ = sample.velocities.empty() ||
                       std::abs(md::temperature_K(sample) - *wanted_K) > 0.2 * *wanted_K;
    if (drew_velocities_) draw_velocities(sample, *wanted_K);
  } else if (sample.velocities.empty()) {
    refuse("the sample has no velocities; give --temperature (0 starts from rest)");
  }
  Plan plan = plan_dynamics(settings_, composition_of(sample),
                            settings_.timestep_fs.value_or(default_timestep_fs(potential)));
  start(std::move(sample), std::move(plan));
}

std::vector<Cell> Dynamics::own_settings() const {
  const md::Segment& first = plan_.segments.front();
  std::vector<std::string> axes;
  for (const md::Axis& axis : first.axes) {
    axes.push_back(axis.mode == md::AxisMode::driven ? fmt::format("{}", axis.strain_rate_per_s)
                   : axis.mode == md::AxisMode::free ? "free"
                                                     : "fixed");
  }
  constexpr std::array kEnsembleNames = {"nve", "nvt", "npt"};
  return {{"sample_sha256", sample_checksum_},
          {"ensemble", kEnsembleNames.at(static_cast<std::size_t>(settings_.ensemble))},
          {"temperature_K", settings_.temperature_K},
          {"schedule", describe(settings_.treatment)},
          {"timestep_fs", first.timestep_fs},
          {"steps", plan_.steps()},
          {"axes", join(axes, ",")},
          {"pressure_GPa", settings_.pressure_GPa},
          {"barostat", settings_.ensemble != Ensemble::npt ? "none"
                       : first.coupled                     ? "iso"
                                                           : "aniso"},
          {"thermostat_time_fs", first.thermostat_time_fs},
          {"barostat_time_fs", first.barostat_time_fs},
          {"thermo_every", first.sample_every}};
}

std::vector<Cell> Dynamics::results() const {
  const std::int64_t steps = plan_.steps();
  const md::Thermo mean = mean_of_later_half(steps - plan_.segments.back().steps, steps);
  const auto count = static_cast<double>(state().frame.size());
  const auto total = [](const md::Sample& sample) {
    return sample.now.potential_energy_eV + sample.now.kinetic_energy_eV;
  };
  const double change_eV = total(progress_.samples.back()) - total(progress_.samples.front());
  return {{"atoms", state().frame.size()},
          {"steps", steps},
          {"time_ps", plan_.time_ps()},
          {"temperature_K", mean.temperature_K},
          {"potential_energy_eV_per_atom", mean.potential_energy_eV / count},
          {"pressure_GPa", pressure_GPa(mean)},
          {"density_g_cm3", density_g_cm3(mean.volume_A3)},
          {"total_energy_change_eV_per_atom", change_eV / count}};
}

}  // namespace glassforge::lab
