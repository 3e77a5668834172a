#include "glassforge/lab/quench.hpp"

#include <algorithm>

#include "glassforge/analysis/structure/crystallinity.hpp"
#include "glassforge/lab/melt.hpp"

namespace glassforge::lab {
namespace {

constexpr std::size_t kFewestQuenchAtoms = 50;
constexpr double kThinnestBox_A = 4;
constexpr std::int64_t kSettlingSteps = 400;
constexpr std::size_t kMostMelts = 5;
/// Of the estimated volume of the solid. A hot liquid stays below 1.5.
constexpr double kBoiledSwelling = 2.5;
/// A liquid's atoms move further than this, in squared atomic spacings; a hot crystal's do not.
constexpr double kMoltenDisplacement = 0.5;
constexpr double kCrystallisedFraction = 0.1;
/// In a tiny glass, a single cluster would pass that fraction.
constexpr double kFewestCrystalAtoms = 20;

/// The checkpoint's records.
constexpr const char* kMeltTemperatures = "melt_temperatures_K";
constexpr const char* kMeltDiffusivity = "melt_diffusivity_m2_per_s";
constexpr const char* kMarkedPositions = "marked_positions";

struct QuenchSize {
  std::size_t atoms;
  atoms::Vec3 lengths_A;

  double volume_A3() const { return lengths_A.x * lengths_A.y * lengths_A.z; }
};

QuenchSize size_of(const QuenchSettings& settings) {
  const double atomic_volume = estimated_atomic_volume_A3(settings.composition);
  QuenchSize size{0, settings.box_A.value_or(settings.shape)};
  const double count = settings.box_A ? std::round(size.volume_A3() / atomic_volume)
                                      : static_cast<double>(settings.atoms);
  if (!(count >= kFewestQuenchAtoms && count <= atoms::kMostAtoms)) {
    refuse("a quench needs {} to {} atoms, and this one would have {:.0f}{}", kFewestQuenchAtoms,
           atoms::kMostAtoms, count, settings.box_A ? "; box lengths are in Å" : "");
  }
  size.atoms = static_cast<std::size_t>(count);
  if (!settings.box_A) size.lengths_A *= std::cbrt(count * atomic_volume / size.volume_A3());
  const double thinnest = std::min({size.lengths_A.x, size.lengths_A.y, size.lengths_A.z});
  if (!(thinnest >= kThinnestBox_A)) {
    refuse("the box would be {:.2g} Å thin, and the least is {} Å; box lengths are in Å", thinnest,
           kThinnestBox_A);
  }
  return size;
}

double first_melt_temperature_K(const QuenchSettings& settings) {
  return settings.melt_temperature_K.value_or(
      std::max(default_melt_temperature_K(settings.composition), settings.temperature_K));
}

Plan plan_quench(const QuenchSettings& settings, double melt_K, double timestep_fs) {
  if (std::max(settings.temperature_K, settings.cool_to_K.value_or(0)) > melt_K) {
    refuse("the melt, at {} K, is colder than where cooling ends; raise --melt-temperature",
           melt_K);
  }
  Plan plan;
  // Short steps and a firm thermostat take up the heat of the grid's collapse.
  md::Segment settle = md::nvt(kSettlingSteps, timestep_fs / 4, melt_K);
  settle.thermostat_time_fs = 20;
  settle.sample_every = kSettlingSteps;
  plan.add("settle", settle);

  // Diffusion is measured over the second half.
  const std::int64_t half = steps_for(settings.melt_time_ps / 2, timestep_fs);
  md::Segment liquid = md::npt(std::max<std::int64_t>(half, 1), timestep_fs, melt_K, true);
  liquid.sample_every = sample_interval(half, 20);
  plan.add("melt", liquid);
  plan.add("melt", liquid);

  HeatTreatment treatment = settings.treatment;
  treatment.push_back({.target_K = settings.cool_to_K.value_or(settings.temperature_K)});
  add_heat_treatment(plan, treatment, liquid, settings.cooling_rate_K_per_s);

  const std::int64_t steps = steps_for(settings.relax_time_ps, timestep_fs);
  md::Segment relax = md::npt(std::max<std::int64_t>(steps, 1), timestep_fs, settings.temperature_K,
                              !is_surely_solid(settings.composition, settings.temperature_K));
  relax.sample_every = sample_interval(steps, 40);
  plan.add("relax", relax);
  return plan;
}

bool is_crystallised(double fraction, const atoms::Frame& frame) {
  return fraction > std::max(kCrystallisedFraction, kFewestCrystalAtoms / frame.size());
}

}  // namespace

QuenchSettings paper_quench(const Composition& composition) {
  return {.composition = composition,
          .melt_temperature_K = 2500,
          .melt_time_ps = 10'000,
          .cooling_rate_K_per_s = 1e11,
          .cool_to_K = 50,
          .relax_time_ps = 1000,
          .timestep_fs = 1};
}

Cost cost_of(const QuenchSettings& settings, const md::Potential& potential) {
  const QuenchSize size = size_of(settings);
  const Plan plan = plan_quench(settings, first_melt_temperature_K(settings),
                                settings.timestep_fs.value_or(default_timestep_fs(potential)));
  return cost_of(plan, potential, size.atoms, size.volume_A3());
}

std::string_view name_of(QuenchResult::Phase phase) {
  constexpr std::array kNames = {"glass", "crystallised", "liquid", "unknown"};
  return kNames.at(static_cast<std::size_t>(phase));
}

Quench::Quench(QuenchSettings settings, const md::Potential& potential)
    : Run(potential, settings.seed),
      settings_(std::move(settings)),
      species_{
          .name = potential.name, .symbols = potential.symbols, .masses_amu = potential.masses_amu},
      timestep_fs_(settings_.timestep_fs.value_or(default_timestep_fs(potential))) {
  require_memory(cost_of(settings_, potential));
  melt_at(first_melt_temperature_K(settings_));
}

std::vector<Cell> Quench::own_settings() const {
  const QuenchSize size = size_of(settings_);
  return {{"formula", settings_.composition.formula()},
          {"atoms", size.atoms},
          {"start_Lx_A", size.lengths_A.x},
          {"start_Ly_A", size.lengths_A.y},
          {"start_Lz_A", size.lengths_A.z},
          {"melt_temperature_K", settings_.melt_temperature_K},
          {"melt_time_ps", settings_.melt_time_ps},
          {"cooling_rate_K_per_s", settings_.cooling_rate_K_per_s},
          {"schedule", describe(settings_.treatment)},
          {"cool_to_K", settings_.cool_to_K.value_or(settings_.temperature_K)},
          {"temperature_K", settings_.temperature_K},
          {"relax_time_ps", settings_.relax_time_ps},
          {"timestep_fs", timestep_fs_}};
}

double Quench::melt_temperature_K() const { return progress_.records.at(kMeltTemperatures).back(); }

double Quench::swelling() const {
  return state().frame.box.volume() / size_of(settings_).volume_A3();
}

void Quench::melt_at(double temperature_K) {
  progress_.records[kMeltTemperatures].push_back(temperature_K);
  const QuenchSize size = size_of(settings_);
  atoms::Frame frame =
      disordered_start(settings_.composition, species_, size.atoms, size.lengths_A, settings_.seed);
  draw_velocities(frame, temperature_K);
  start(std::move(frame), plan_quench(settings_, temperature_K, timestep_fs_));
}

void Quench::after_resume() { plan_ = plan_quench(settings_, melt_temperature_K(), timestep_fs_); }

std::int64_t Quench::longest_stretch() const {
  // A boiling sample must be caught before its box grows without bound.
  if (stage() != "melt") return Run::longest_stretch();
  return std::clamp<std::int64_t>(state().step / 5, 100, 2000);
}

void Quench::after_stretch() {
  const std::int64_t step = state().step;
  const std::int64_t melt_end = end_of("melt");
  if (swelling() > kBoiledSwelling) {
    if (step > melt_end) {
      refuse("step {}: the sample boiled; lower --melt-temperature or the schedule's", step);
    }
    melt_again(0.75, "boiled", "lower --melt-temperature");
    return;
  }
  if (step == melt_end) check_melt();
  if (2 * state().step == start_of("melt") + melt_end || state().step == start_of("relax")) {
    remember_positions(kMarkedPositions);
  }
}

void Quench::check_melt() {
  const atoms::Frame& now = state().frame;
  const double moved_A2 = mean_squared_displacement_A2(recall_positions(kMarkedPositions), now);
  const double time_ps = settings_.melt_time_ps / 2;
  if (relative_displacement(moved_A2, now) < kMoltenDisplacement) {
    melt_again(1.2,
               fmt::format("did not melt (its atoms moved {:.1f} Å in {} ps)", std::sqrt(moved_A2),
                           time_ps),
               "raise --melt-temperature or --melt-time");
  } else if (is_crystallised(analysis::crystallinity(now).fraction, now)) {
    melt_again(1.2, "did not melt (it is partly crystalline)", "raise --melt-temperature");
  } else {
    progress_.records[kMeltDiffusivity] = {moved_A2 * 1e-20 / (6 * time_ps * 1e-12)};
  }
}

void Quench::melt_again(double factor, const std::string& fault, std::string_view remedy) {
  if (settings_.melt_temperature_K || progress_.records[kMeltTemperatures].size() == kMostMelts) {
    refuse("at {} K the sample {}, so it would give no glass; {}", melt_temperature_K(), fault,
           remedy);
  }
  melt_at(10 * std::round(factor * melt_temperature_K() / 10));
}

void Quench::read_cooling_curve(QuenchResult& result) const {
  const auto ramp = static_cast<std::size_t>(
      std::find(plan_.stages.begin(), plan_.stages.end(), "cool") - plan_.stages.begin());
  result.cooling_rate_K_per_s = kMissing;
  if (ramp == plan_.stages.size()) return;
  const md::Segment& segment = plan_.segments[ramp];
  const double rate = (segment.start_temperature_K - segment.end_temperature_K) * 1e15 /
                      (static_cast<double>(segment.steps) * segment.timestep_fs);
  // A whole number of steps shifts the rate in a far digit.
  const bool as_set = std::abs(rate / settings_.cooling_rate_K_per_s - 1) < 1e-3;
  result.cooling_rate_K_per_s = as_set ? settings_.cooling_rate_K_per_s : rate;
  const auto count = static_cast<double>(state().frame.size());
  for (const md::Sample& sample : progress_.samples) {
    if (sample.segment != ramp) continue;
    result.temperatures_K.push_back(sample.mean.temperature_K);
    result.energies_eV_per_atom.push_back(sample.mean.potential_energy_eV / count);
    result.volumes_A3_per_atom.push_back(sample.mean.volume_A3 / count);
  }
}

void Quench::judge_phase(QuenchResult& result) const {
  const atoms::Frame& now = state().frame;
  const double moved_A2 = mean_squared_displacement_A2(recall_positions(kMarkedPositions), now);
  const Flow flow = judge_flow(moved_A2, now, settings_.relax_time_ps, settings_.temperature_K);
  if (is_crystallised(result.crystalline_fraction, now)) {
    result.phase = QuenchResult::Phase::crystallised;
    result.notes.push_back(fmt::format(
        "The sample crystallised ({:.0f}% of its atoms), so it is not a glass and has no Tg. "
        "Cool faster, or change the composition.",
        100 * result.crystalline_fraction));
  } else if (flow == Flow::liquid) {
    result.phase = QuenchResult::Phase::liquid;
    result.notes.push_back(fmt::format(
        "The sample still flows at {} K (its atoms moved {:.1f} Å while it relaxed), so it is not "
        "a glass. Lower --temperature.",
        settings_.temperature_K, std::sqrt(moved_A2)));
  } else if (flow == Flow::unknown) {
    result.phase = QuenchResult::Phase::unknown;
    result.notes.push_back(
        fmt::format("To tell a glass from a liquid at {} K takes a --relax-time of at least {} ps.",
                    settings_.temperature_K, kShortestFlowTest_ps));
  } else {
    const auto& temperatures = result.temperatures_K;
    result.energy_transition = find_glass_transition(temperatures, result.energies_eV_per_atom);
    result.volume_transition = find_glass_transition(temperatures, result.volumes_A3_per_atom);
    if (result.crystalline_fraction > kMostCrystallineInGlass) {
      result.notes.push_back(
          fmt::format("{:.0f}% of the atoms have crystal-like surroundings: the "
                      "sample may be starting to crystallise.",
                      100 * result.crystalline_fraction));
    }
    if (!result.energy_transition) {
      result.notes.emplace_back(
          "Tg is empty: the first ramp shows no clear kink. It needs a ramp that ends well below "
          "Tg (see --cool-to), and enough atoms and time to quiet the noise.");
    }
  }
}

QuenchResult Quench::analyse() const {
  const atoms::Frame& now = state().frame;
  const md::Thermo mean = mean_of_later_half(start_of("relax"), end_of("relax"));
  QuenchResult result{.density_g_cm3 = density_g_cm3(mean.volume_A3),
                      .potential_energy_eV_per_atom = mean.potential_energy_eV / now.size(),
                      .lengths_A = {mean.lengths_A[0], mean.lengths_A[1], mean.lengths_A[2]},
                      .crystalline_fraction = analysis::crystallinity(now).fraction,
                      .melt_temperature_K = melt_temperature_K(),
                      .melt_diffusivity_m2_per_s = progress_.records.at(kMeltDiffusivity).front()};
  read_cooling_curve(result);
  if (const double first_K = first_melt_temperature_K(settings_); first_K != melt_temperature_K()) {
    result.notes.push_back(
        fmt::format("{} K gave no proper melt, so {} K was used.", first_K, melt_temperature_K()));
  }
  judge_phase(result);
  return result;
}

const QuenchResult& Quench::result() const {
  if (!result_) result_ = analyse();
  return *result_;
}

std::vector<Cell> Quench::results() const {
  const QuenchResult& found = result();
  const auto kink = [](const std::optional<GlassTransition>& transition) {
    return transition ? transition->temperature_K : kMissing;
  };
  return {{"formula", composition_of(state().frame).formula()},
          {"atoms", state().frame.size()},
          {"phase", name_of(found.phase)},
          {"temperature_K", settings_.temperature_K},
          {"density_g_cm3", found.density_g_cm3},
          {"potential_energy_eV_per_atom", found.potential_energy_eV_per_atom},
          {"Tg_K", kink(found.energy_transition)},
          {"Tg_from_volume_K", kink(found.volume_transition)},
          {"cooling_rate_K_per_s", found.cooling_rate_K_per_s},
          {"crystalline_fraction", found.crystalline_fraction},
          {"melt_temperature_K", found.melt_temperature_K},
          {"melt_diffusivity_m2_per_s", found.melt_diffusivity_m2_per_s},
          {"Lx_A", found.lengths_A.x},
          {"Ly_A", found.lengths_A.y},
          {"Lz_A", found.lengths_A.z}};
}

}  // namespace glassforge::lab
