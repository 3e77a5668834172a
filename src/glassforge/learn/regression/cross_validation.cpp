#include "glassforge/learn/regression/cross_validation.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <memory>

#include "glassforge/core/table.hpp"
#include "glassforge/learn/algebra/vectors.hpp"
#include "glassforge/learn/folds.hpp"
#include "glassforge/learn/metrics.hpp"
#include "glassforge/learn/regression/gaussian_process.hpp"

namespace glassforge::learn {
namespace {

constexpr int kInnerFolds = 5;
/// With more rows, one inner split chooses a penalty as well as five.
constexpr std::size_t kRowsForOneInnerSplit = 5000;
/// Training scores are measured on at most so many rows for the costly Gaussian process.
constexpr std::size_t kMostScoredTrainingRows = 2000;

std::vector<Plane> penalised(LinearSolver& solver, RegressionMethod method,
                             std::span<const double> y, std::span<const double> penalties) {
  return method == RegressionMethod::ridge ? solver.ridge(y, penalties)
                                           : solver.lasso(y, penalties);
}

/// The predictors of one training set, shared by the responses that have the same rows.
class TrainingSet {
 public:
  TrainingSet(const RegressionTask& task, std::span<const std::size_t> predictors, Split split,
              std::uint64_t seed)
      : task_(task),
        predictors_(predictors),
        split_(std::move(split)),
        seed_(seed),
        train_(take_columns(task.columns, predictors, split_.train)),
        test_(take_columns(task.columns, predictors, split_.test)),
        solver_(train_, split_.train.size()) {}

  void fit_plane(MethodResult& result) {
    const std::vector<double> y = take(task_.columns[result.response], split_.train);
    std::tie(result.plane, result.penalty) = plane_for(result.method, result.response, y);
  }

  void score(MethodResult& result, int fold) {
    std::vector<double> y = take(task_.columns[result.response], split_.train);
    const Plane plane = plane_for(result.method, result.response, y).first;
    std::vector<double> trained = plane.predict(train_, y.size());
    std::vector<double> tested = plane.predict(test_, split_.test.size());
    if (result.method == RegressionMethod::gaussian_process && !predictors_.empty())
      add_process(y, trained, tested);
    const std::vector<double> truth = take(task_.columns[result.response], split_.test);
    result.folds[fold] = {r_squared(y, trained), r_squared(truth, tested),
                          root_mean_square_error(y, trained),
                          root_mean_square_error(truth, tested)};
    for (std::size_t i = 0; i < tested.size(); ++i) result.held_out[split_.test[i]] = tested[i];
  }

 private:
  std::pair<Plane, double> plane_for(RegressionMethod method, std::size_t response,
                                     const std::vector<double>& y) {
    if (method != RegressionMethod::ridge && method != RegressionMethod::lasso)
      return {solver_.least_squares(y), kMissing};
    const std::optional<double> fixed =
        method == RegressionMethod::ridge ? task_.ridge_penalty : task_.lasso_penalty;
    const std::vector<double> penalties =
        fixed ? std::vector{*fixed} : penalties_down_to_best(method, response, y);
    const bool needs_warm_start = method == RegressionMethod::lasso;
    return {penalised(solver_, method, y,
                      std::span(penalties).last(needs_warm_start ? penalties.size() : 1))
                .back(),
            penalties.back()};
  }

  std::vector<double> penalties_down_to_best(RegressionMethod method, std::size_t response,
                                             const std::vector<double>& y) {
    if (inner_.empty()) make_inner_sets();
    std::vector<double> penalties =
        method == RegressionMethod::ridge ? solver_.ridge_penalties() : solver_.lasso_penalties(y);
    std::vector<double> errors(penalties.size());
    for (const auto& inner : inner_) {
      const std::vector<double> truth = take(task_.columns[response], inner->split_.test);
      const std::vector<Plane> planes = penalised(
          inner->solver_, method, take(task_.columns[response], inner->split_.train), penalties);
      for (std::size_t step = 0; step < planes.size(); ++step) {
        errors[step] +=
            truth.size() *
            std::pow(
                root_mean_square_error(truth, planes[step].predict(inner->test_, truth.size())), 2);
      }
    }
    penalties.resize(std::min_element(errors.begin(), errors.end()) - errors.begin() + 1);
    return penalties;
  }

  // Inner folds are made of whole outer ones where there are enough, which keeps groups together.
  void make_inner_sets() {
    const std::size_t rows = split_.train.size();
    std::vector<int> folds = random_folds(rows, kInnerFolds, seed_);
    if (task_.folds > 3) {
      for (std::size_t i = 0; i < rows; ++i)
        folds[i] = task_.fold_of_row[split_.train[i]] % kInnerFolds;
    }
    for (int fold = 0; fold < kInnerFolds && (inner_.empty() || rows < kRowsForOneInnerSplit);
         ++fold) {
      const Split places = split_at(folds, fold);
      if (places.test.empty() || places.train.size() < 2) continue;
      inner_.push_back(std::make_unique<TrainingSet>(
          task_, predictors_,
          Split{take(split_.train, places.train), take(split_.train, places.test)}, seed_));
    }
  }

  void add_process(std::vector<double>& y, std::vector<double>& trained,
                   std::vector<double>& tested) {
    if (!process_) process_ = std::make_unique<GaussianProcess>(train_, y.size(), solver_);
    std::vector<double> residuals = y;
    add_multiple(residuals, -1, trained);
    const std::vector<std::size_t> scored = evenly_spaced(y.size(), kMostScoredTrainingRows);
    const Columns sample = take_columns(task_.columns, predictors_, take(split_.train, scored));
    const Columns corrections = process_->fit_and_predict(residuals, {&sample, &test_});
    y = take(y, scored);
    trained = take(trained, scored);
    add_multiple(trained, 1, corrections[0]);
    add_multiple(tested, 1, corrections[1]);
  }

  const RegressionTask& task_;
  std::span<const std::size_t> predictors_;
  Split split_;
  std::uint64_t seed_;
  Columns train_;
  Columns test_;
  LinearSolver solver_;
  std::vector<std::unique_ptr<TrainingSet>> inner_;
  std::unique_ptr<GaussianProcess> process_;
};

std::vector<Verdict> verdicts_without_fold(const RegressionTask& task, const SortedColumns& sorted,
                                           int fold) {
  std::vector<bool> training(task.fold_of_row.size());
  for (std::size_t row = 0; row < training.size(); ++row)
    training[row] = task.fold_of_row[row] >= 0 && task.fold_of_row[row] != fold;
  RankCorrelation correlation(sorted, std::move(training));
  const SelectionRule keep_all{.keep = task.candidates};
  const bool judged = task.selection || fold == task.folds;
  return select_predictors(correlation, task.candidates,
                           judged ? task.responses : std::span<const std::size_t>(),
                           task.selection.value_or(keep_all));
}

std::vector<std::size_t> chosen_columns(const std::vector<Verdict>& verdicts) {
  std::vector<std::size_t> columns;
  for (const Verdict& verdict : verdicts) {
    if (verdict.chosen()) columns.push_back(verdict.column);
  }
  return columns;
}

}  // namespace

std::vector<std::size_t> usable_rows(const RegressionTask& task, std::size_t response) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < task.fold_of_row.size(); ++row) {
    if (task.fold_of_row[row] >= 0 && !std::isnan(task.columns[response][row])) rows.push_back(row);
  }
  return rows;
}

Columns take_columns(const Columns& columns, std::span<const std::size_t> which,
                     std::span<const std::size_t> rows) {
  Columns taken;
  for (const std::size_t column : which) taken.push_back(take(columns[column], rows));
  return taken;
}

CrossValidation cross_validate(const RegressionTask& task, const SortedColumns& sorted,
                               const Context& context) {
  CrossValidation validation;
  std::map<std::vector<std::size_t>, std::vector<std::size_t>> results_of_rows;
  for (const std::size_t response : task.responses) {
    std::vector<std::size_t>& sharing = results_of_rows[usable_rows(task, response)];
    for (const RegressionMethod method : task.methods) {
      sharing.push_back(validation.results.size());
      validation.results.push_back({.response = response,
                                    .method = method,
                                    .penalty = kMissing,
                                    .folds = std::vector<FoldScore>(task.folds),
                                    .held_out = std::vector(task.fold_of_row.size(), kMissing)});
    }
  }
  // The fold past the last holds no rows, and so gives the fit to all of them.
  std::vector<std::vector<Verdict>> verdicts(task.folds + 1);
  std::atomic<int> done = 0;
  parallel_for(task.folds + 1, context.threads, [&](std::size_t index) {
    const int fold = static_cast<int>(index);
    verdicts[fold] = verdicts_without_fold(task, sorted, fold);
    const std::vector<std::size_t> predictors = chosen_columns(verdicts[fold]);
    for (const auto& [rows, sharing] : results_of_rows) {
      const Split places = split_at(take(task.fold_of_row, rows), fold);
      TrainingSet set(task, predictors, {take(rows, places.train), take(rows, places.test)},
                      context.seed);
      for (const std::size_t place : sharing) {
        MethodResult& result = validation.results[place];
        if (fold < task.folds) set.score(result, fold);
        if (fold == task.folds && result.method != RegressionMethod::gaussian_process)
          set.fit_plane(result);
      }
    }
    context.monitor->progress("folds", ++done / (task.folds + 1.0));
  });
  validation.verdicts = verdicts.back();
  validation.predictors = chosen_columns(validation.verdicts);
  validation.folds_that_chose.resize(task.candidates.size());
  for (int fold = 0; fold < task.folds; ++fold) {
    for (std::size_t i = 0; i < task.candidates.size(); ++i)
      validation.folds_that_chose[i] += verdicts[fold][i].chosen() ? 1 : 0;
  }
  return validation;
}

}  // namespace glassforge::learn
