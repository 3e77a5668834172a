#pragma once

#include <optional>
#include <string>
#include <vector>

#include "glassforge/commands/command.hpp"
#include "glassforge/core/reading/sheet.hpp"
#include "glassforge/learn/regression/cross_validation.hpp"

namespace glassforge::commands {

/// Columns go by name.
struct RegressRequest {
  /// If empty, the plastic properties of a study's table.
  std::vector<std::string> responses;
  /// If empty, they are selected from the other columns of numbers.
  std::vector<std::string> predictors;
  std::vector<std::string> keep;
  std::vector<std::string> exclude;
  /// Its `keep` is filled from the names above.
  learn::SelectionRule rule;
  /// Rows with the same text in this column share a fold.
  std::string group;
  int folds = 10;
  std::vector<learn::RegressionMethod> methods = {
      learn::RegressionMethod::linear, learn::RegressionMethod::ridge,
      learn::RegressionMethod::lasso, learn::RegressionMethod::gaussian_process};
  std::optional<double> ridge_penalty;
  std::optional<double> lasso_penalty;
  /// Where to save the model, replacing what is there.
  std::optional<Path> output;
  bool with_charts = false;
  /// The table "predictions" has a row for each row and response.
  bool with_predictions = false;
};

/// The tables models, statistics, correlations, selection, lasso_path and predictions.
Result regress_sheet(const Sheet& sheet, const RegressRequest& request, const Context& context);

}  // namespace glassforge::commands
