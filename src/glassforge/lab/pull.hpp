#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "glassforge/analysis/curve/curve.hpp"
#include "glassforge/core/context.hpp"
#include "glassforge/lab/cost.hpp"
#include "glassforge/lab/melt.hpp"

namespace glassforge::lab {

struct PullSettings {
  double temperature_K = 300;
  /// Engineering strain. The sample is compressed if either of these two is negative.
  double strain_rate_per_s = 1e9;
  double max_strain = 0.2;
  std::size_t axis = 0;
  /// Tiles the sample first.
  std::array<int, 3> copies = {1, 1, 1};
  /// At zero stress before loading. Strain counts from the mean box of its later half.
  double relax_time_ps = 10;
  /// The strain that each point of the curve is the mean of.
  double strain_step = 0.0005;
  /// By default, default_timestep_fs().
  std::optional<double> timestep_fs;
  std::uint64_t seed = kDefaultSeed;
};

/// For a sample of this size before it is tiled.
Cost cost_of(const PullSettings& settings, const md::Potential& potential, std::size_t atoms,
             double volume_A3);

/// Uniaxial loading at a constant engineering strain rate, with the sides free of stress. The
/// potential has the sample's types: see load_potential_for().
class Pull : public Run {
 public:
  Pull(const PullSettings& settings, atoms::Frame sample, const md::Potential& potential);

  std::string_view protocol() const override { return "pull"; }
  std::vector<Cell> results() const override;
  std::vector<Table> tables() const override { return {curve()}; }

  /// `strain`, `stress_GPa`, `lateral_strain_1` and `lateral_strain_2` (the other axes, in the
  /// order x, y, z), `time_ps` and `temperature_K`: each row the mean over one strain step.
  Table curve() const;
  /// What the curve tells. A liquid has no elastic properties, whatever its curve's slope.
  analysis::CurveResult properties() const;
  /// Of the sample while it relaxed, before loading.
  Flow flow() const;
  /// The sample as loading began.
  atoms::Frame unloaded_frame() const;

 protected:
  std::vector<Cell> own_settings() const override;
  void after_stretch() override;

 private:
  PullSettings settings_;
  std::string sample_checksum_;
};

/// The columns of Pull::curve(), by name, as analyse_curve() takes them.
analysis::Curve measured_curve(const std::function<std::vector<double>(std::string_view)>& column);
analysis::Curve measured_curve(const Table& curve);

}  // namespace glassforge::lab
