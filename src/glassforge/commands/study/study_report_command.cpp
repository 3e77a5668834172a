#include <algorithm>

#include "glassforge/commands/analysis/regress_output.hpp"
#include "glassforge/commands/report_record.hpp"
#include "glassforge/commands/study/study_input.hpp"
#include "glassforge/core/random.hpp"
#include "glassforge/lab/study/sample_record.hpp"
#include "glassforge/learn/folds.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::commands {

Command study_report_command();

namespace {

/// As in the paper's figure 2b.
constexpr std::size_t kDrawnStudyCurves = 12;
constexpr int kMeanCurvePoints = 200;

double stress_at(const analysis::Curve& curve, double strain) {
  const auto above = std::lower_bound(curve.strain.begin(), curve.strain.end(), strain);
  const auto i = std::min<std::size_t>(above - curve.strain.begin(), curve.strain.size() - 1);
  const double from = i > 0 ? curve.strain[i - 1] : 0;
  return std::lerp(i > 0 ? curve.stress_GPa[i - 1] : 0, curve.stress_GPa[i],
                   (strain - from) / (curve.strain[i] - from));
}

/// As far as all the curves reach.
Table mean_curve(const std::vector<analysis::Curve>& curves) {
  double end = curves.front().strain.back();
  for (const analysis::Curve& curve : curves) end = std::min(end, curve.strain.back());
  Table table{.name = "mean_curve"};
  std::vector<double> stresses(curves.size());
  for (int point = 1; point <= kMeanCurvePoints; ++point) {
    const double strain = end * point / kMeanCurvePoints;
    for (std::size_t i = 0; i < curves.size(); ++i) stresses[i] = stress_at(curves[i], strain);
    table.add_row({{"strain", strain},
                   {"stress_GPa", learn::mean(stresses)},
                   {"stress_sd_GPa", learn::standard_deviation(stresses)}});
  }
  return table;
}

std::vector<report::Chart> study_curve_charts(std::vector<analysis::Curve> curves,
                                              const Table& mean, std::uint64_t seed) {
  report::Series band{.name = "Mean",
                      .style = report::Series::Style::line,
                      .x = mean.at("strain").numbers,
                      .y = mean.at("stress_GPa").numbers};
  for (std::size_t i = 0; curves.size() > 1 && i < mean.rows(); ++i) {
    band.y_low.push_back(band.y[i] - mean.at("stress_sd_GPa").numbers[i]);
    band.y_high.push_back(band.y[i] + mean.at("stress_sd_GPa").numbers[i]);
  }
  const report::Chart axes{.x_title = "Engineering strain", .y_title = "Stress (GPa)"};
  std::vector<report::Chart> charts(2, axes);
  charts[0].title = fmt::format("Mean curve of {} simulated samples", curves.size());
  charts[0].caption = "The band is one standard deviation to either side.";
  charts[0].series = {std::move(band)};

  charts[1].title = curves.size() > kDrawnStudyCurves ? "Curves picked at random" : "Each sample";
  if (curves.size() > kDrawnStudyCurves) Random(seed, "drawn curves").shuffle(curves);
  curves.resize(std::min(curves.size(), kDrawnStudyCurves));
  for (analysis::Curve& curve : curves) {
    charts[1].series.push_back({.name = curve.name,
                                .style = report::Series::Style::line,
                                .x = std::move(curve.strain),
                                .y = std::move(curve.stress_GPa)});
  }
  return charts;
}

/// The paper's features in these rows, but for those that no sample has.
Table finished_features(const Table& samples, const lab::Study& study,
                        const std::vector<std::size_t>& rows) {
  std::vector<std::string> names = lab::feature_columns(study);
  if (study.strain_rate_per_s.value_or(lab::Range{}).varies())
    names.emplace_back("strain_rate_per_s");
  Table table;
  for (const std::string& name : names) {
    std::vector<double> values = learn::take(samples.at(name).numbers, rows);
    if (!learn::known_values(values).empty()) table.add_numbers(name, std::move(values));
  }
  return table;
}

Result study_regression(const Table& features, const lab::StudyFolder& folder,
                        const lab::Study& study, const Arguments& arguments,
                        const Context& context) {
  RegressRequest request{.with_charts = true};
  // The R² of a test fold with only a few rows says nothing.
  constexpr std::size_t kFewestFoldRows = 8;
  std::size_t rows = features.rows();
  for (const Column& column : features.columns) {
    rows = std::min(rows, learn::known_values(column.numbers).size());
  }
  request.folds = std::clamp(static_cast<int>(rows / kFewestFoldRows), 2, request.folds);
  if (!arguments.given("select")) {
    for (const Element element : lab::described_elements(study)) {
      request.predictors.push_back(lab::share_column(element));
    }
    // The last share follows from the others.
    if (!study.balance) request.predictors.pop_back();
    for (const char* name :
         {"temperature_K", "youngs_modulus_GPa", "poisson_ratio", "strain_rate_per_s"}) {
      if (features.find(name) != nullptr) request.predictors.emplace_back(name);
    }
  }
  try {
    Result result = regress_sheet(Sheet(features, folder.table_path().string()), request, context);
    for (Column& column : result.tables.front().columns) {
      column.detail |= column.name == "penalty" || column.name == "intercept" ||
                       column.name.starts_with("coef_");
    }
    if (request.folds < RegressRequest().folds) {
      result.notes.push_back(fmt::format(
          "With so few samples there are only {} folds, and the scores are rough.", request.folds));
    }
    return result;
  } catch (const InputError& cause) {
    return {.notes = {fmt::format("There is no regression yet: {}", cause.what())}};
  }
}

Result run_study_report(const Arguments& arguments, const Context& context) {
  const lab::StudyFolder folder(arguments.path("folder"));
  const auto plan = lab::StudyPlan::for_reading(folder.study());
  Table samples = folder.table(plan);
  std::vector<std::size_t> rows;
  std::vector<analysis::Curve> curves;
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    if (samples.at("status").texts[row] != "done") continue;
    rows.push_back(row);
    curves.push_back(lab::read_sample_curve(folder.sample_path(row + 1)));
    curves.back().name =
        fmt::format("{}: {:.0f} K", row + 1, samples.at("temperature_K").numbers[row]);
  }
  if (rows.empty()) {
    refuse("{0}: no sample has been pulled yet; see `glassforge study status {0}`",
           folder.path().string());
  }

  Result result = study_regression(finished_features(samples, plan.study(), rows), folder,
                                   plan.study(), arguments, context);
  std::vector<std::string> notes = describe_outcomes(samples);
  notes.front() +=
      fmt::format(" All values are simulated, with the potential {}.", plan.study().potential);
  for (const std::string& warning : plan.warnings()) notes.push_back(warning);
  result.notes.insert(result.notes.begin(), notes.begin(), notes.end());

  Table mean = mean_curve(curves);
  const auto charts = study_curve_charts(std::move(curves), mean, context.seed);
  result.charts.insert(result.charts.begin(), charts.begin(), charts.end());
  // Without models, a terminal would be shown all that is left.
  if (!result.tables.empty() || arguments.given("table")) result.tables.push_back(std::move(mean));
  result.tables.push_back(samples_for_people(std::move(samples)));
  if (!arguments.wants_report()) {
    const Path page = folder.path() / "report.html";
    write_report(page, study_report_command(), arguments, result);
    result.notes.push_back(fmt::format("The figures are in {}.", page.string()));
  }
  return result;
}

}  // namespace

Command study_report_command() {
  return {.name = "study report",
          .summary = "Analyse a study as the plasticity paper does, and draw its figures",
          .example = "glassforge study report results",
          .options = {study_folder_option(),
                      {.name = "select",
                       .kind = Option::Kind::flag,
                       .help = "Select predictors by their correlations, instead of taking "
                               "composition, temperature, E and Poisson's ratio"}},
          .tables = {"models", "statistics", "correlations", "selection", "lasso_path",
                     "mean_curve", "samples"},
          .run = run_study_report};
}

}  // namespace glassforge::commands
