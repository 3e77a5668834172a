#include "glassforge/commands/analysis/regress/regress_sheet.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/commands/analysis/regress/problem.hpp"
#include "glassforge/learn/folds.hpp"
#include "glassforge/learn/metrics.hpp"
#include "glassforge/learn/regression/regression_model.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::commands {
namespace {

using learn::MethodResult;
using learn::RegressionMethod;

constexpr std::size_t kMostPathPredictors = 200;

/// One response with the final predictors, on the rows that it can use.
struct ResponseData {
  ResponseData(const learn::RegressionTask& task, std::span<const std::size_t> predictors,
               std::size_t response)
      : rows(learn::usable_rows(task, response)),
        x(learn::take_columns(task.columns, predictors, rows)),
        y(learn::take(task.columns[response], rows)),
        solver(x, rows.size()) {}

  std::vector<std::size_t> rows;
  learn::Columns x;
  std::vector<double> y;
  learn::LinearSolver solver;
};

std::vector<double> fold_scores(const MethodResult& result, double learn::FoldScore::*score) {
  std::vector<double> values;
  for (const learn::FoldScore& fold : result.folds) values.push_back(fold.*score);
  return learn::known_values(std::move(values));
}

std::vector<std::size_t> surviving(const learn::Plane& plane,
                                   std::span<const std::size_t> predictors) {
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < predictors.size(); ++j) {
    if (plane.coefficients[j] != 0) columns.push_back(predictors[j]);
  }
  return columns;
}

class RegressReport {
 public:
  RegressReport(const RegressProblem& problem, const learn::CrossValidation& validation)
      : problem_(problem),
        task_(problem.task),
        validation_(validation),
        predictors_(validation.predictors) {}

  Table models() const {
    using Score = learn::FoldScore;
    constexpr std::pair<const char*, double Score::*> kScores[] = {
        {"r2_train", &Score::r2_train},
        {"r2_test", &Score::r2_test},
        {"rmse_train", &Score::rmse_train},
        {"rmse_test", &Score::rmse_test}};
    Table table{.name = "models"};
    for (const MethodResult& result : validation_.results) {
      std::vector<Cell> cells = {{"response", problem_.names[result.response]},
                                 {"method", name_of(result.method)}};
      for (const auto& [name, score] : kScores) {
        cells.emplace_back(name, learn::mean(fold_scores(result, score)));
        cells.emplace_back(fmt::format("{}_sd", name),
                           learn::standard_deviation(fold_scores(result, score)));
      }
      const std::vector<std::size_t> rows = learn::usable_rows(task_, result.response);
      cells.emplace_back("r2_pooled",
                         learn::r_squared(learn::take(task_.columns[result.response], rows),
                                          learn::take(result.held_out, rows)));
      cells.emplace_back("rows", rows.size());
      cells.emplace_back("penalty", result.penalty);
      add_plane(cells, result.plane);
      table.add_row(cells);
    }
    for (const char* name : {"r2_train_sd", "rmse_train_sd", "rmse_train", "r2_pooled", "rows"})
      table.at(name).detail = true;
    for (const char* name :
         {"r2_train", "r2_test", "r2_test_sd", "rmse_test", "rmse_test_sd", "penalty"})
      table.at(name).digits = 3;
    return table;
  }

  Table statistics() const {
    Table table{.name = "statistics"};
    for (const std::size_t column : problem_.described) {
      const std::vector<double> values = learn::known_values(task_.columns[column]);
      std::vector<Cell> cells = {{"column", problem_.names[column]},
                                 {"count", values.size()},
                                 {"mean", learn::mean(values)},
                                 {"sd", learn::standard_deviation(values)}};
      for (const auto& [name, fraction] :
           {std::pair{"min", 0.0}, {"q1", 0.25}, {"median", 0.5}, {"q3", 0.75}, {"max", 1.0}}) {
        cells.emplace_back(name, learn::quantile(values, fraction));
      }
      table.add_row(cells);
    }
    return table;
  }

  Table correlations(const learn::SortedColumns& sorted) const {
    learn::RankCorrelation correlation(sorted, std::vector(task_.fold_of_row.size(), true));
    const std::vector<std::size_t>& columns = problem_.described;
    Table table{.name = "correlations"};
    table.add_texts("column", learn::take(problem_.names, columns));
    for (std::size_t i = 0; i < columns.size(); ++i) {
      std::vector<double> values;
      for (std::size_t j = 0; j < columns.size(); ++j) {
        values.push_back(j < i ? table.columns[j + 1].numbers[i]
                               : correlation(columns[i], columns[j]));
      }
      table.add_numbers(problem_.names[columns[i]], std::move(values)).digits = 2;
    }
    return table;
  }

  Table selection() const {
    constexpr std::string_view kReasons[] = {"correlated", "as asked", "too weak", "duplicate of ",
                                             "not among the strongest"};
    Table table{.name = "selection"};
    for (std::size_t i = 0; i < validation_.verdicts.size(); ++i) {
      const learn::Verdict& verdict = validation_.verdicts[i];
      std::string reason(kReasons[static_cast<int>(verdict.kind)]);
      if (verdict.kind == learn::Verdict::Kind::duplicate)
        reason += problem_.names[verdict.duplicate_of];
      table.add_row({{"predictor", problem_.names[verdict.column]},
                     {"largest_abs_spearman", verdict.strength},
                     {"kept", verdict.chosen() ? "yes" : "no"},
                     {"reason", reason},
                     {"folds_kept", validation_.folds_that_chose[i]}});
    }
    return table;
  }

  Table lasso_path() const {
    Table table{.name = "lasso_path"};
    for (const std::size_t response : task_.responses) {
      ResponseData data(task_, predictors_, response);
      const std::vector<double> penalties = data.solver.lasso_penalties(data.y);
      const std::vector<learn::Plane> planes = data.solver.lasso(data.y, penalties);
      for (std::size_t step = 0; step < planes.size(); ++step) {
        std::vector<Cell> cells = {{"response", problem_.names[response]},
                                   {"penalty", penalties[step]},
                                   {"surviving", surviving(planes[step], predictors_).size()}};
        if (predictors_.size() <= kMostPathPredictors) add_plane(cells, planes[step]);
        table.add_row(cells);
      }
    }
    return table;
  }

  Table predictions(const Sheet& sheet) const {
    Table table{.name = "predictions"};
    for (std::size_t first = 0; first < validation_.results.size(); first += task_.methods.size()) {
      const std::size_t response = validation_.results[first].response;
      for (const std::size_t row : learn::usable_rows(task_, response)) {
        std::vector<Cell> cells = {{"line", sheet.line(row)},
                                   {"fold", task_.fold_of_row[row] + 1},
                                   {"response", problem_.names[response]},
                                   {"measured", task_.columns[response][row]}};
        for (const MethodResult& result :
             std::span(validation_.results).subspan(first, task_.methods.size())) {
          cells.emplace_back(std::string(name_of(result.method)), result.held_out[row]);
        }
        table.add_row(cells);
      }
    }
    return table;
  }

  void add_notes(std::vector<std::string>& notes) const {
    if (task_.selection && predictors_.empty()) {
      notes.push_back(
          fmt::format("no column reaches |rho| = {:g} with a response, so the models predict the "
                      "mean; see --table selection, --min-correlation and --predictors",
                      task_.selection->least_correlation));
    } else if (task_.selection) {
      notes.push_back(
          fmt::format("selected from all rows: {}; each fold selected its own (--table selection)",
                      list_names(problem_, predictors_)));
    }
    ResponseData data(task_, predictors_, task_.responses.front());
    if (const auto dependent = data.solver.dependent_predictors();
        !dependent.empty() && predictors_.size() < data.rows.size()) {
      notes.push_back(
          fmt::format("collinear: {} follows exactly from the predictors before it, so linear "
                      "regression gives it 0; ridge and lasso share the effect out",
                      list_names(problem_, learn::take(predictors_, dependent))));
    }
    for (const MethodResult& result : validation_.results) {
      if (result.method != RegressionMethod::lasso || !result.plane) continue;
      const std::vector<std::size_t> kept = surviving(*result.plane, predictors_);
      if (kept.size() == predictors_.size()) continue;
      notes.push_back(fmt::format("for {}, the lasso keeps {}", problem_.names[result.response],
                                  kept.empty() ? "no predictor" : list_names(problem_, kept)));
    }
  }

  learn::RegressionModel model(const Sheet& sheet) const {
    learn::RegressionModel model;
    for (const std::size_t response : task_.responses)
      model.responses.push_back(best_linear_model(response));
    for (std::size_t column = 0; column < task_.columns.size(); ++column) {
      const std::vector<double> values = learn::known_values(task_.columns[column]);
      if (!values.empty())
        model.column_ranges[problem_.names[column]] = {learn::quantile(values, 0),
                                                       learn::quantile(values, 1)};
    }
    const std::vector<std::size_t> rows = learn::usable_rows(task_, task_.responses.front());
    for (std::size_t column = 0; column < sheet.columns(); ++column) {
      const std::string_view text = sheet.text(rows.front(), column);
      const bool constant = std::all_of(rows.begin(), rows.end(), [&](std::size_t row) {
        return sheet.text(row, column) == text;
      });
      if (constant && !text.empty() && !sheet.is_numeric(column))
        model.constant_texts[sheet.heading(column).text] = text;
    }
    return model;
  }

 private:
  void add_plane(std::vector<Cell>& cells, const std::optional<learn::Plane>& plane) const {
    cells.emplace_back("intercept", plane ? plane->intercept : kMissing);
    for (std::size_t j = 0; j < predictors_.size(); ++j)
      cells.emplace_back("coef_" + problem_.names[predictors_[j]],
                         plane ? plane->coefficients[j] : kMissing);
  }

  learn::LinearModel best_linear_model(std::size_t response) const {
    ResponseData data(task_, predictors_, response);
    const auto error_of = [&](const MethodResult& result) {
      return learn::root_mean_square_error(data.y, learn::take(result.held_out, data.rows));
    };
    const MethodResult* best = nullptr;
    const learn::Plane* plane = nullptr;
    for (const MethodResult& result : validation_.results) {
      if (result.response != response || !result.plane ||
          (best != nullptr && error_of(result) >= error_of(*best)))
        continue;
      best = &result;
      plane = &*result.plane;
    }
    if (best == nullptr) refuse("--output saves a linear model: add ridge or lasso to --methods");
    const std::size_t rows = data.rows.size();
    const std::size_t fitted = std::min(surviving(*plane, predictors_).size() + 1, rows / 2);
    // Held-out errors include the plane's own, which predict() adds back for each place.
    const double scatter = error_of(*best) / std::sqrt(1 + static_cast<double>(fitted) / rows);
    learn::LinearModel model{
        .response = problem_.names[response],
        .method = std::string(name_of(best->method)),
        .penalty = best->method == RegressionMethod::linear ? 0 : best->penalty,
        .predictors = learn::take(problem_.names, predictors_),
        .intercept = plane->intercept,
        .coefficients = plane->coefficients,
        .mean = data.solver.means(),
        .covariance = data.solver.covariance(
            *plane, best->method == RegressionMethod::ridge ? best->penalty : 0),
        .rows = rows,
        .margin = learn::student_interval(0.9, rows - fitted) * scatter,
        .r2_test = learn::mean(fold_scores(*best, &learn::FoldScore::r2_test)),
        .rmse_test = learn::mean(fold_scores(*best, &learn::FoldScore::rmse_test))};
    for (const std::vector<double>& values : data.x) {
      model.minimum.push_back(learn::quantile(values, 0));
      model.maximum.push_back(learn::quantile(values, 1));
    }
    return model;
  }

  const RegressProblem& problem_;
  const learn::RegressionTask& task_;
  const learn::CrossValidation& validation_;
  const std::vector<std::size_t>& predictors_;
};

// Without a penalty, as many predictors as training rows fit anything.
void drop_underdetermined_methods(RegressProblem& problem) {
  learn::RegressionTask& task = problem.task;
  std::size_t rows = task.fold_of_row.size();
  for (const std::size_t response : task.responses)
    rows = std::min(rows, learn::usable_rows(task, response).size());
  const std::size_t training_rows = rows * (task.folds - 1) / task.folds;
  if (task.selection || task.candidates.size() + 1 < training_rows) return;
  const std::string cause = fmt::format(
      "too few rows for linear regression: {} predictors need more than the {} rows of a training "
      "fold",
      task.candidates.size(), training_rows);
  const std::size_t dropped = std::erase_if(task.methods, [](RegressionMethod method) {
    return method != RegressionMethod::ridge && method != RegressionMethod::lasso;
  });
  if (task.methods.empty()) refuse("{}; use fewer predictors, or --methods ridge,lasso", cause);
  if (dropped > 0) problem.notes.push_back(cause + "; only the penalised methods were fitted");
}

}  // namespace

Result regress_sheet(const Sheet& sheet, const RegressRequest& request, const Context& context) {
  RegressProblem problem = pose_regression(sheet, request, context.seed);
  drop_underdetermined_methods(problem);
  const learn::SortedColumns sorted(problem.task.columns);
  const learn::CrossValidation validation = learn::cross_validate(problem.task, sorted, context);
  const RegressReport report(problem, validation);
  Result result{.tables = {report.models(), report.statistics(), report.correlations(sorted),
                           report.selection(), report.lasso_path()},
                .notes = problem.notes};
  if (request.with_predictions) result.tables.push_back(report.predictions(sheet));
  report.add_notes(result.notes);
  if (request.with_charts) result.charts = regress_charts(problem, validation, result);
  if (request.output) write_file(*request.output, to_json(report.model(sheet)));
  return result;
}

}  // namespace glassforge::commands
