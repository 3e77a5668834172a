#include "glassforge/lab/plasticity.hpp"

#include <algorithm>

#include "glassforge/analysis/structure/crystallinity.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/lab/driver.hpp"
#include "glassforge/lab/melt.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::embedded {
std::string_view plasticity_model();
}  // namespace glassforge::embedded

namespace glassforge::lab {
namespace {

/// Drawn values stop just short of the ends of a study's range, so this share of it is let pass.
constexpr double kRangeTolerance = 0.02;

void check_alloy_system(const learn::RegressionModel& model, const Composition& alloy,
                        std::vector<std::string>& outside) {
  if (const std::string system = study_text(model, "system"); !system.empty()) {
    if (system == alloy.system()) return;
    outside.push_back(fmt::format("The study's glasses are {}, not {}.", system, alloy.system()));
    return;
  }
  for (const Component& part : alloy) {
    // A study's balance has no column of its own, and is the base as a rule.
    if (part.element == alloy.base() || model.column_ranges.contains(share_column(part.element))) {
      continue;
    }
    outside.push_back(fmt::format("The study has no column for {}.", part.element.symbol()));
  }
}

/// The predictors, and the conditions that change a glass though the model does not use them.
std::vector<std::string> watched_columns(const learn::RegressionModel& model) {
  std::vector<std::string> columns = predictors_of(model);
  for (const auto& [name, range] : model.column_ranges) {
    const bool condition = name.ends_with("_at_percent") || name.ends_with("_per_s") ||
                           name == "temperature_K" || name == "elastic_strain";
    if (condition && std::count(columns.begin(), columns.end(), name) == 0) columns.push_back(name);
  }
  return columns;
}

}  // namespace

learn::RegressionModel bundled_plasticity_model() {
  return learn::parse_regression_model(embedded::plasticity_model(), "the bundled model");
}

std::string study_text(const learn::RegressionModel& model, const char* column) {
  const auto found = model.constant_texts.find(column);
  return found == model.constant_texts.end() ? "" : found->second;
}

std::optional<double> GlassFeatures::find(std::string_view column) const {
  if (const auto found = values.find(column); found != values.end()) return found->second;
  return composition ? share_in_column(*composition, column) : std::nullopt;
}

std::vector<std::string> predictors_of(const learn::RegressionModel& model) {
  std::vector<std::string> names;
  for (const learn::LinearModel& response : model.responses) {
    for (const std::string& name : response.predictors) {
      if (std::count(names.begin(), names.end(), name) == 0) names.push_back(name);
    }
  }
  return names;
}

PlasticityPrediction predict_plasticity(const learn::RegressionModel& model,
                                        const GlassFeatures& glass) {
  PlasticityPrediction prediction;
  for (const learn::LinearModel& response : model.responses) {
    std::vector<double> values(response.predictors.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = glass.find(response.predictors[i]).value_or(kMissing);
    }
    prediction.responses.push_back(response.predict(values));
  }
  if (glass.composition) check_alloy_system(model, *glass.composition, prediction.outside);
  for (const std::string& column : watched_columns(model)) {
    const auto range = model.column_ranges.find(column);
    const std::optional<double> value = glass.find(column);
    if (!value || range == model.column_ranges.end()) continue;
    const auto [low, high] = range->second;
    const double slack = kRangeTolerance * (high - low) + 1e-9 * std::abs(high);
    if (*value >= low - slack && *value <= high + slack) continue;
    prediction.outside.push_back(fmt::format("{} is {:.4g}, and the study has {:.4g}{}.", column,
                                             *value, low,
                                             low < high ? fmt::format(" to {:.4g}", high) : ""));
  }
  return prediction;
}

ElasticTest plan_elastic_test(const learn::RegressionModel& model, const GlassFeatures& glass,
                              const md::Potential& potential, std::uint64_t seed) {
  // Of a setting that the study varied, the middle.
  const auto setting = [&](const char* column) -> std::optional<double> {
    if (const auto own = glass.find(column)) return own;
    const auto range = model.column_ranges.find(column);
    if (range == model.column_ranges.end()) return {};
    const auto [low, high] = range->second;
    return low == high ? low : std::sqrt(low * high);
  };
  const auto needed = [&](const char* column) {
    const double value = setting(column).value_or(0);
    if (value > 0) return value;
    refuse(
        "to measure a sample as the model's study did, its {0} is needed, above 0; give "
        "--value {0}=NUMBER",
        column);
  };
  ElasticTest test{
      .pull = {.temperature_K = needed("temperature_K"),
               .strain_rate_per_s = needed("strain_rate_per_s"),
               .seed = seed},
      .elastic_strain = needed("elastic_strain"),
      .coordination_cutoff_A = setting("coordination_cutoff_A").value_or(kPaperCutoff_A)};
  test.pull.max_strain = test.elastic_strain + test.pull.strain_step;
  test.pull.relax_time_ps = setting("settle_time_ps").value_or(test.pull.relax_time_ps);
  // A long step that suits one potential may not suit another.
  const bool as_in_study = study_text(model, "potential") == potential.name;
  test.pull.timestep_fs = as_in_study ? setting("timestep_fs") : glass.find("timestep_fs");
  return test;
}

void measure_glass(GlassFeatures& glass, const atoms::Frame& sample, const ElasticTest& test,
                   const md::Potential& potential, const md::EngineOptions& options,
                   Monitor& monitor) {
  Pull pull(test.pull, sample, potential);
  if (const double share = analysis::crystallinity(sample).fraction;
      share > kMostCrystallineInGlass) {
    refuse(
        "{:.0f}% of the sample's atoms are crystalline, and the model is for glasses; make one "
        "with `glassforge quench`",
        100 * share);
  }
  Driver(*md::make_engine(potential, options)).complete(pull, monitor);
  if (pull.flow() == Flow::liquid) {
    refuse("the sample is a liquid at {} K, and the model is for glasses; lower --temperature",
           test.pull.temperature_K);
  }
  // Plain lines, as in the study. analyse_curve() could take noise at so early an end for fracture.
  const analysis::Curve curve = measured_curve(pull.curve());
  const auto rows = std::count_if(curve.strain.begin(), curve.strain.end(),
                                  [&](double strain) { return strain <= test.elastic_strain; });
  const auto slope_of = [&](std::span<const double> values) {
    return learn::fit_line(std::span(curve.strain).first(rows), values.first(rows)).slope;
  };
  if (rows < 3 || !(slope_of(curve.stress_GPa) > 0)) {
    refuse(
        "the sample shows no elastic slope up to a strain of {}; it may be too small, or too hot",
        test.elastic_strain);
  }

  glass.values.merge(structure_features(sample, test.coordination_cutoff_A));
  glass.values.insert({{"youngs_modulus_GPa", slope_of(curve.stress_GPa)},
                       {"poisson_ratio", -slope_of(curve.lateral_strain)},
                       {"strain_rate_per_s", test.pull.strain_rate_per_s},
                       {"atoms", static_cast<double>(sample.size())},
                       {"density_g_cm3", sample.density_g_cm3().value_or(kMissing)},
                       {"Lx_A", sample.box.lengths.x},
                       {"Ly_A", sample.box.lengths.y},
                       {"Lz_A", sample.box.lengths.z}});
}

}  // namespace glassforge::lab
