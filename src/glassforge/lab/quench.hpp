#pragma once

#include <optional>
#include <string>
#include <vector>

#include "glassforge/core/chemistry/composition.hpp"
#include "glassforge/core/context.hpp"
#include "glassforge/lab/cost.hpp"
#include "glassforge/lab/glass_transition.hpp"
#include "glassforge/lab/heat_treatment.hpp"

namespace glassforge::lab {

struct QuenchSettings {
  Composition composition;
  std::size_t atoms = 4000;
  /// The ratios of the box's edges.
  atoms::Vec3 shape = {1, 1, 1};
  /// Instead of atoms and shape: a box to fill at the estimated density of the solid.
  std::optional<atoms::Vec3> box_A;

  /// If not given, it follows from the elements, and is corrected if the melt sets or boils.
  std::optional<double> melt_temperature_K;
  double melt_time_ps = 20;
  double cooling_rate_K_per_s = 1e12;
  /// Holds and ramps after the melt, for annealing. Cooling goes on from where they end.
  HeatTreatment treatment;
  /// Where cooling ends, if not at temperature_K.
  std::optional<double> cool_to_K;
  double temperature_K = 300;
  double relax_time_ps = 20;
  /// By default, default_timestep_fs().
  std::optional<double> timestep_fs;
  std::uint64_t seed = kDefaultSeed;
};

/// Amigo et al., doi:10.1038/s41598-023-27644-x: 10 ns at 2,500 K, down to 50 K at 1e11 K/s (their
/// fastest), then 1 ns at the target temperature, in steps of 1 fs.
QuenchSettings paper_quench(const Composition& composition);

/// Builds no sample.
Cost cost_of(const QuenchSettings& settings, const md::Potential& potential);

struct QuenchResult {
  enum class Phase { glass, crystallised, liquid, unknown };

  Phase phase = Phase::glass;
  /// Means over the later half of the relaxation.
  double density_g_cm3 = 0;
  double potential_energy_eV_per_atom = 0;
  atoms::Vec3 lengths_A;
  double crystalline_fraction = 0;
  double melt_temperature_K = 0;
  double melt_diffusivity_m2_per_s = 0;

  /// Means along the first ramp down from the melt, and its rate.
  double cooling_rate_K_per_s = 0;
  std::vector<double> temperatures_K;
  std::vector<double> energies_eV_per_atom;
  std::vector<double> volumes_A3_per_atom;
  /// Nothing for a sample that is no glass, or a ramp without a clear kink.
  std::optional<GlassTransition> energy_transition;
  std::optional<GlassTransition> volume_transition;

  /// Why the sample is no glass, or has no Tg.
  std::vector<std::string> notes;
};

std::string_view name_of(QuenchResult::Phase phase);

/// Melts, cools and relaxes at zero pressure. The potential may have more elements than the alloy,
/// so that samples of several alloys share an engine; symbols_of() gives the least it needs.
class Quench : public Run {
 public:
  Quench(QuenchSettings settings, const md::Potential& potential);

  std::string_view protocol() const override { return "quench"; }
  std::vector<Cell> results() const override;
  /// Of a finished run.
  const QuenchResult& result() const;

 protected:
  std::vector<Cell> own_settings() const override;
  void after_stretch() override;
  void after_resume() override;
  std::int64_t longest_stretch() const override;

 private:
  double melt_temperature_K() const;
  double swelling() const;
  void melt_at(double temperature_K);
  void check_melt();
  void melt_again(double factor, const std::string& fault, std::string_view remedy);
  void read_cooling_curve(QuenchResult& result) const;
  void judge_phase(QuenchResult& result) const;
  QuenchResult analyse() const;

  QuenchSettings settings_;
  /// Symbols and masses alone.
  md::Potential species_;
  double timestep_fs_;
  mutable std::optional<QuenchResult> result_;
};

}  // namespace glassforge::lab
