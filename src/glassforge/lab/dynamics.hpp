#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "glassforge/core/context.hpp"
#include "glassforge/lab/heat_treatment.hpp"

namespace glassforge::lab {

enum class Ensemble { nve, nvt, npt };

struct DynamicsSettings {
  Ensemble ensemble = Ensemble::nvt;
  /// NVE needs none for a sample that has velocities.
  std::optional<double> temperature_K;
  std::int64_t steps = 0;
  /// Instead of steps: holds and ramps from temperature_K on.
  HeatTreatment treatment;
  /// By default, default_timestep_fs().
  std::optional<double> timestep_fs;
  /// By default all free under NPT, and otherwise all fixed.
  std::optional<std::array<md::AxisMode, 3>> axes;
  /// Of the driven axes.
  std::array<double, 3> strain_rates_per_s{};
  /// On the free axes.
  double pressure_GPa = 0;
  /// The free axes keep their ratios. By default so unless the sample is surely solid throughout.
  std::optional<bool> coupled;
  double thermostat_time_fs = md::Segment().thermostat_time_fs;
  double barostat_time_fs = md::Segment().barostat_time_fs;
  /// Steps between the rows of thermo.csv. By default there are a few hundred rows.
  std::optional<std::int64_t> sample_every;
  std::uint64_t seed = kDefaultSeed;
};

/// Plain dynamics of a given sample. The potential has its types: see load_potential_for().
class Dynamics : public Run {
 public:
  Dynamics(DynamicsSettings settings, atoms::Frame sample, const md::Potential& potential);

  std::string_view protocol() const override { return "md"; }
  std::vector<Cell> results() const override;
  /// The sample's own are kept unless it has none, or they are over 20% off the temperature.
  bool drew_velocities() const { return drew_velocities_; }

 protected:
  std::vector<Cell> own_settings() const override;

 private:
  DynamicsSettings settings_;
  std::string sample_checksum_;
  bool drew_velocities_ = false;
};

}  // namespace glassforge::lab
