#include <algorithm>

#include "glassforge/commands/analysis/regress/regress_sheet.hpp"
#include "glassforge/commands/report_record.hpp"
#include "glassforge/commands/study/alloy_comparison.hpp"
#include "glassforge/commands/study/mean_curve.hpp"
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

std::vector<report::Chart> study_curve_charts(std::vector<analysis::Curve> curves,
                                              const Table& mean, std::uint64_t seed) {
  const report::Chart axes{.x_title = "Engineering strain", .y_title = "Stress (GPa)"};
  std::vector<report::Chart> charts(2, axes);
  charts[0].title = fmt::format("Mean curve of {} simulated samples", curves.size());
  charts[0].caption = "The band is one standard deviation to either side.";
  charts[0].series = {mean_curve_series("Mean", mean)};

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

/// The paper's tables and figures.
void add_paper_analysis(Result& result, const lab::StudyFolder& folder, const lab::Study& study,
                        const Table& samples, const std::vector<std::size_t>& rows,
                        const Arguments& arguments, const Context& context) {
  std::vector<analysis::Curve> curves;
  for (const std::size_t row : rows) {
    curves.push_back(lab::read_sample_curve(folder.sample_path(row + 1)));
    curves.back().name =
        fmt::format("{}: {:.0f} K", row + 1, samples.at("temperature_K").numbers[row]);
  }
  Table mean = mean_curve(curves);
  const auto charts = study_curve_charts(std::move(curves), mean, context.seed);
  result.charts.insert(result.charts.end(), charts.begin(), charts.end());

  const Result fitted =
      study_regression(finished_features(samples, study, rows), folder, study, arguments, context);
  result.notes.insert(result.notes.end(), fitted.notes.begin(), fitted.notes.end());
  result.charts.insert(result.charts.end(), fitted.charts.begin(), fitted.charts.end());
  result.tables.insert(result.tables.end(), fitted.tables.begin(), fitted.tables.end());
  // Without models, a terminal would be shown all that is left.
  if (!result.tables.empty() || arguments.given("table")) result.tables.push_back(std::move(mean));
}

Result run_study_report(const Arguments& arguments, const Context& context) {
  const lab::StudyFolder folder(arguments.path("folder"));
  const auto plan = lab::StudyPlan::for_reading(folder.study());
  const lab::Study& study = plan.study();
  Table samples = folder.table(plan);
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    if (samples.at("status").texts[row] == "done") rows.push_back(row);
  }
  if (rows.empty()) {
    refuse("{0}: no sample has been pulled yet; see `glassforge study status {0}`",
           folder.path().string());
  }

  Result result{.notes = describe_outcomes(samples)};
  result.notes.front() +=
      fmt::format(" All values are simulated, with the potential {}.", study.potential);
  for (const std::string& warning : plan.warnings()) result.notes.push_back(warning);
  if (!study.formulas.empty()) add_alloy_comparison(result, folder, study, samples, context);
  // A few alloys under equal conditions leave a regression nothing to find.
  const std::string& table = arguments.text("table");
  if (study.formulas.empty() || !lab::varied_settings(study).empty() || arguments.given("select") ||
      (table != "alloys" && table != "samples")) {
    add_paper_analysis(result, folder, study, samples, rows, arguments, context);
  }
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
          .summary = "Compare the alloys of a study, or analyse it as the plasticity paper does",
          .example = "glassforge study report results",
          .options = {study_folder_option(),
                      {.name = "select",
                       .kind = Option::Kind::flag,
                       .help = "Select predictors by their correlations, instead of taking "
                               "composition, temperature, E and Poisson's ratio"}},
          .tables = {"alloys", "models", "statistics", "correlations", "selection", "lasso_path",
                     "mean_curve", "samples"},
          .terminal_tables = 2,
          .run = run_study_report};
}

}  // namespace glassforge::commands
