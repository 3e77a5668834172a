#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "glassforge/core/context.hpp"
#include "glassforge/learn/regression/selection.hpp"

namespace glassforge::learn {

enum class RegressionMethod { linear, ridge, lasso, gaussian_process };

inline constexpr std::array<std::string_view, 4> kRegressionMethodNames = {
    "linear", "ridge", "lasso", "gaussian_process"};

inline std::string_view name_of(RegressionMethod method) {
  return kRegressionMethodNames.at(static_cast<std::size_t>(method));
}

/// Columns go by their place in `columns`.
struct RegressionTask {
  Columns columns;
  /// These have no missing values in the rows that have a fold.
  std::vector<std::size_t> candidates;
  /// A row whose response is missing is left out for that response.
  std::vector<std::size_t> responses;
  /// Without a rule, all candidates are predictors.
  std::optional<SelectionRule> selection;
  std::vector<RegressionMethod> methods;
  /// Chosen by an inner cross-validation if not given.
  std::optional<double> ridge_penalty;
  std::optional<double> lasso_penalty;
  /// -1 for a row that is not used.
  std::vector<int> fold_of_row;
  int folds = 0;
};

struct FoldScore {
  double r2_train = 0;
  double r2_test = 0;
  double rmse_train = 0;
  double rmse_test = 0;
};

struct MethodResult {
  std::size_t response = 0;
  RegressionMethod method = RegressionMethod::linear;
  /// Fitted to all rows. A Gaussian process has none.
  std::optional<Plane> plane;
  double penalty = 0;
  std::vector<FoldScore> folds;
  /// For each row, from the fold that did not see it.
  std::vector<double> held_out;
};

struct CrossValidation {
  /// From all rows.
  std::vector<std::size_t> predictors;
  std::vector<Verdict> verdicts;
  /// For each candidate.
  std::vector<int> folds_that_chose;
  /// Response by response, then method by method.
  std::vector<MethodResult> results;
};

/// Selection, scaling and the choice of penalties see the training rows of each fold alone.
CrossValidation cross_validate(const RegressionTask& task, const SortedColumns& sorted,
                               const Context& context);

/// The rows that have a fold and this response.
std::vector<std::size_t> usable_rows(const RegressionTask& task, std::size_t response);

Columns take_columns(const Columns& columns, std::span<const std::size_t> which,
                     std::span<const std::size_t> rows);

}  // namespace glassforge::learn
