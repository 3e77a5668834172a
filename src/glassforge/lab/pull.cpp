#include "glassforge/lab/pull.hpp"

#include <algorithm>

#include "glassforge/analysis/structure/crystallinity.hpp"

namespace glassforge::lab {
namespace {

constexpr const char* kUnloadedPositions = "unloaded_positions";
constexpr const char* kRelaxDisplacement = "relax_displacement_A2";
constexpr double kMostTension = 3;
constexpr double kMostCompression = 0.8;

/// With one sign on rate and strain.
PullSettings signed_pull(PullSettings settings) {
  const double sign = settings.strain_rate_per_s < 0 || settings.max_strain < 0 ? -1 : 1;
  settings.strain_rate_per_s = std::copysign(settings.strain_rate_per_s, sign);
  settings.max_strain = std::copysign(settings.max_strain, sign);
  if (settings.strain_rate_per_s == 0) refuse("--strain-rate is 0; give one such as 1e9 (per s)");
  if (settings.max_strain == 0 || settings.max_strain > kMostTension ||
      settings.max_strain < -kMostCompression) {
    refuse("--max-strain is {}; give a fraction from -{} to {} other than 0, such as 0.2 for 20%",
           settings.max_strain, kMostCompression, kMostTension);
  }
  return settings;
}

Plan plan_pull(const PullSettings& settings, const md::Potential& potential) {
  const double timestep_fs = settings.timestep_fs.value_or(default_timestep_fs(potential));
  Plan plan;
  md::Segment segment = md::npt(steps_for(settings.relax_time_ps, timestep_fs), timestep_fs,
                                settings.temperature_K, false);
  segment.sample_every = sample_interval(segment.steps, 20);
  plan.add("relax", segment);

  const double rate = settings.strain_rate_per_s;
  segment.axes.at(settings.axis) = {.mode = md::AxisMode::driven, .strain_rate_per_s = rate};
  segment.steps = steps_for(settings.max_strain / rate * 1e12, timestep_fs);
  segment.sample_every = steps_for(settings.strain_step / std::abs(rate) * 1e12, timestep_fs);
  plan.add("load", segment);
  return plan;
}

void stretch_to(atoms::Frame& frame, const std::array<double, 3>& lengths_A) {
  const atoms::Box before = frame.box;
  frame.box.lengths = {lengths_A[0], lengths_A[1], lengths_A[2]};
  for (atoms::Vec3& position : frame.positions) {
    position = frame.box.cartesian(before.fractional(position));
  }
}

}  // namespace

Cost cost_of(const PullSettings& settings, const md::Potential& potential, std::size_t atoms,
             double volume_A3) {
  const double copies = 1.0 * settings.copies[0] * settings.copies[1] * settings.copies[2];
  const double count = copies * static_cast<double>(atoms);
  if (count > atoms::kMostAtoms) {
    refuse("--replicate would make {:.0f} atoms, and the limit is {}", count, atoms::kMostAtoms);
  }
  return cost_of(plan_pull(signed_pull(settings), potential), potential,
                 static_cast<std::size_t>(count), copies * volume_A3);
}

Pull::Pull(const PullSettings& settings, atoms::Frame sample, const md::Potential& potential)
    : Run(potential, settings.seed),
      settings_(signed_pull(settings)),
      sample_checksum_(md::frame_checksum(sample)) {
  require_runnable(sample);
  require_memory(cost_of(settings_, potential, sample.size(), sample.box.volume()));
  if (settings_.copies != std::array{1, 1, 1}) sample = atoms::replicate(sample, settings_.copies);
  // Always new ones: copies with equal velocities would move in step for ever, and a seed should
  // give a run of its own.
  draw_velocities(sample, settings_.temperature_K);
  start(std::move(sample), plan_pull(settings_, potential));
  remember_positions(kUnloadedPositions);
}

std::vector<Cell> Pull::own_settings() const {
  const auto& [x, y, z] = settings_.copies;
  return {{"sample_sha256", sample_checksum_},
          {"temperature_K", settings_.temperature_K},
          {"strain_rate_per_s", settings_.strain_rate_per_s},
          {"max_strain", settings_.max_strain},
          {"axis", std::string_view("xyz").substr(settings_.axis, 1)},
          {"replicate", fmt::format("{},{},{}", x, y, z)},
          {"relax_time_ps", settings_.relax_time_ps},
          {"strain_step", settings_.strain_step},
          {"timestep_fs", plan_.segments.back().timestep_fs}};
}

void Pull::after_stretch() {
  if (state().step != start_of("load")) return;
  progress_.records[kRelaxDisplacement] = {
      mean_squared_displacement_A2(unloaded_frame(), state().frame)};
  // The box of any one moment is off by a thermal fluctuation, which would shift the whole curve.
  stretch_to(progress_.state.frame, mean_of_later_half(0, state().step).lengths_A);
  progress_.state.piston_rates_per_fs = {};
  remember_positions(kUnloadedPositions);
}

atoms::Frame Pull::unloaded_frame() const { return recall_positions(kUnloadedPositions); }

Table Pull::curve() const {
  const atoms::Vec3 unloaded = unloaded_frame().box.lengths;
  const std::size_t axis = settings_.axis;
  Table table{.name = "curve"};
  for (const md::Sample& sample : progress_.samples) {
    if (sample.step <= start_of("load")) continue;
    const auto strain = [&](std::size_t k) { return sample.mean.lengths_A[k] / unloaded[k] - 1; };
    table.add_row({{"strain", strain(axis)},
                   {"stress_GPa", sample.mean.stress_GPa[axis]},
                   {"lateral_strain_1", strain(axis == 0 ? 1 : 0)},
                   {"lateral_strain_2", strain(axis == 2 ? 1 : 2)},
                   {"time_ps", strain(axis) / settings_.strain_rate_per_s * 1e12},
                   {"temperature_K", sample.mean.temperature_K}});
  }
  return table;
}

Flow Pull::flow() const {
  const auto moved_A2 = progress_.records.find(kRelaxDisplacement);
  return judge_flow(moved_A2 == progress_.records.end() ? 0 : moved_A2->second.at(0), state().frame,
                    settings_.relax_time_ps, settings_.temperature_K);
}

analysis::CurveResult Pull::properties() const {
  analysis::CurveResult found = analysis::analyse_curve(measured_curve(curve()));
  const Flow phase = flow();
  if (phase == Flow::unknown) {
    found.notes.push_back(
        fmt::format("these figures hold only for a solid, and to tell one from a liquid at {} K "
                    "takes a --relax-time of at least {} ps",
                    settings_.temperature_K, kShortestFlowTest_ps));
  }
  if (phase != Flow::liquid) return found;
  return {.flow_stress_GPa = found.flow_stress_GPa,
          .compression = found.compression,
          .notes = {fmt::format("the sample is a liquid at {} K (it flowed before it was loaded), "
                                "so it has no modulus or strength; lower --temperature for those",
                                settings_.temperature_K)},
          .drawing = {.strain = std::move(found.drawing.strain),
                      .stress_GPa = std::move(found.drawing.stress_GPa)}};
}

std::vector<Cell> Pull::results() const {
  constexpr std::array kFlowNames = {"solid", "liquid", "unknown"};
  std::vector<Cell> cells = {{"atoms", state().frame.size()},
                             {"phase", kFlowNames.at(static_cast<std::size_t>(flow()))},
                             {"unloaded_length_A", unloaded_frame().box.lengths[settings_.axis]}};
  const analysis::CurveResult found = properties();
  for (const auto& [column, member] : analysis::kCurveProperties) {
    cells.emplace_back(std::string(column), (found.*member).value);
  }
  cells.emplace_back("crystalline_fraction", analysis::crystallinity(state().frame).fraction);
  return cells;
}

analysis::Curve measured_curve(const std::function<std::vector<double>(std::string_view)>& column) {
  analysis::Curve curve{"curve.csv", column("strain"), column("stress_GPa"),
                        column("lateral_strain_1")};
  const std::vector<double> other_side = column("lateral_strain_2");
  for (std::size_t row = 0; row < other_side.size(); ++row) {
    curve.lateral_strain[row] = (curve.lateral_strain[row] + other_side[row]) / 2;
  }
  return curve;
}

analysis::Curve measured_curve(const Table& curve) {
  return measured_curve([&](std::string_view name) { return curve.at(name).numbers; });
}

}  // namespace glassforge::lab
