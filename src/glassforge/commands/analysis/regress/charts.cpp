#include <algorithm>

#include "glassforge/commands/analysis/regress/problem.hpp"
#include "glassforge/learn/folds.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::commands {
namespace {

constexpr std::size_t kMostChartedColumns = 8;
constexpr std::size_t kMostChartedRows = 2000;

const Table& regress_table(const Result& result, std::string_view name) {
  return *std::find_if(result.tables.begin(), result.tables.end(),
                       [&](const Table& table) { return table.name == name; });
}

std::vector<std::size_t> rows_of_response(const Table& table, const std::string& response) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table.at("response").texts[row] == response) rows.push_back(row);
  }
  return rows;
}

std::vector<std::size_t> charted_rows(const learn::RegressionTask& task, std::size_t response) {
  const std::vector<std::size_t> rows = learn::usable_rows(task, response);
  return learn::take(rows, learn::evenly_spaced(rows.size(), kMostChartedRows));
}

std::span<const std::size_t> first_few(const std::vector<std::size_t>& columns) {
  return std::span(columns).first(std::min(columns.size(), kMostChartedColumns));
}

report::Chart spearman_chart(const Table& correlations) {
  const std::vector<std::string>& names = correlations.columns.front().texts;
  report::Series map{
      .style = report::Series::Style::heat_map, .categories = names, .row_names = names};
  for (const Column& column : correlations.columns)
    map.value.insert(map.value.end(), column.numbers.begin(), column.numbers.end());
  return {.title = "Spearman's rank correlation",
          .value_title = "rho",
          .signed_values = true,
          .series = {std::move(map)}};
}

report::Chart score_chart(const Table& models, const std::string& response,
                          const std::string& score, const std::string& label) {
  const std::vector<std::size_t> rows = rows_of_response(models, response);
  report::Chart chart{.title = fmt::format("{} of {}", label, response),
                      .y_title = score == "r2" ? label : fmt::format("{} ({})", label, response),
                      .small = true};
  for (const char* side : {"train", "test"}) {
    report::Series series{
        .name = side,
        .style = report::Series::Style::bars,
        .categories = learn::take(models.at("method").texts, rows),
        .y = learn::take(models.at(fmt::format("{}_{}", score, side)).numbers, rows)};
    const std::vector<double> spread =
        learn::take(models.at(fmt::format("{}_{}_sd", score, side)).numbers, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      series.y_low.push_back(series.y[i] - spread[i]);
      series.y_high.push_back(series.y[i] + spread[i]);
    }
    chart.series.push_back(std::move(series));
  }
  return chart;
}

report::Chart held_out_chart(const RegressProblem& problem,
                             const learn::CrossValidation& validation, std::size_t response) {
  const std::string& name = problem.names[response];
  const std::vector<std::size_t> rows = charted_rows(problem.task, response);
  const std::vector<double> measured = learn::take(problem.task.columns[response], rows);
  const std::vector<double> ends = {learn::quantile(measured, 0), learn::quantile(measured, 1)};
  report::Chart chart{.title = "Held-out " + name,
                      .x_title = name + ", measured",
                      .y_title = name + ", predicted",
                      .equal_axes = true,
                      .small = true};
  for (const learn::MethodResult& result : validation.results) {
    if (result.response == response)
      chart.series.push_back({.name = std::string(name_of(result.method)),
                              .x = measured,
                              .y = learn::take(result.held_out, rows)});
  }
  chart.series.push_back(
      {.name = "equal", .style = report::Series::Style::guide, .x = ends, .y = ends});
  return chart;
}

report::Chart lasso_path_chart(const RegressProblem& problem,
                               const learn::CrossValidation& validation, const Table& path,
                               const std::string& response) {
  const std::vector<std::size_t> rows = rows_of_response(path, response);
  report::Chart chart{.title = "Lasso path of " + response,
                      .x_title = "Penalty",
                      .y_title = "Effect of one standard deviation",
                      .log_x = true,
                      .small = true};
  for (const std::size_t predictor : validation.predictors) {
    const Column* column = path.find("coef_" + problem.names[predictor]);
    if (column == nullptr) continue;
    std::vector<double> effects = learn::take(column->numbers, rows);
    const double spread =
        learn::standard_deviation(learn::known_values(problem.task.columns[predictor]));
    for (double& effect : effects) effect *= spread;
    chart.series.push_back({.name = problem.names[predictor],
                            .style = report::Series::Style::line,
                            .x = learn::take(path.at("penalty").numbers, rows),
                            .y = std::move(effects)});
  }
  return chart;
}

}  // namespace

std::vector<report::Chart> regress_charts(const RegressProblem& problem,
                                          const learn::CrossValidation& validation,
                                          const Result& result) {
  const learn::RegressionTask& task = problem.task;
  std::vector<report::Chart> charts = {spearman_chart(regress_table(result, "correlations"))};
  for (const std::size_t response : first_few(task.responses)) {
    const std::vector<std::size_t> rows = charted_rows(task, response);
    for (const std::size_t predictor : first_few(validation.predictors)) {
      charts.push_back(
          {.title = fmt::format("{} against {}", problem.names[response], problem.names[predictor]),
           .x_title = problem.names[predictor],
           .y_title = problem.names[response],
           .small = true,
           .series = {{.x = learn::take(task.columns[predictor], rows),
                       .y = learn::take(task.columns[response], rows)}}});
    }
  }
  for (const std::size_t response : first_few(task.responses)) {
    const std::string& name = problem.names[response];
    charts.push_back(score_chart(regress_table(result, "models"), name, "r2", "R²"));
    charts.push_back(score_chart(regress_table(result, "models"), name, "rmse", "RMSE"));
    charts.push_back(held_out_chart(problem, validation, response));
    report::Chart path =
        lasso_path_chart(problem, validation, regress_table(result, "lasso_path"), name);
    if (!path.series.empty()) charts.push_back(std::move(path));
  }
  return charts;
}

}  // namespace glassforge::commands
