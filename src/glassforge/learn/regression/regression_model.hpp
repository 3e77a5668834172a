#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/core/files.hpp"

namespace glassforge::learn {

struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;
};

/// One response as a linear function of predictors, all in their own units.
struct LinearModel {
  std::string response;
  std::string method;
  double penalty = 0;
  std::vector<std::string> predictors;
  double intercept = 0;
  std::vector<double> coefficients;
  /// Of the training rows, for each predictor.
  std::vector<double> minimum, maximum, mean;
  /// Of the coefficients, row by row, over the variance of one observation.
  std::vector<double> covariance;
  std::size_t rows = 0;
  /// Half the width of the 90% interval of one observation about the true plane.
  double margin = 0;
  double r2_test = 0;
  double rmse_test = 0;

  /// With a 90% prediction interval. The values are in the order of `predictors`.
  Interval predict(std::span<const double> values) const;
  /// The places in `predictors` of values outside the training range.
  std::vector<std::size_t> outside_range(std::span<const double> values) const;
};

/// What `regress --output` saves: the best linear method for each response.
struct RegressionModel {
  std::vector<LinearModel> responses;
  /// The table's other columns, such as a study's rates and fit window: the range of each column
  /// of numbers, and the text of each column that is the same in all rows.
  std::map<std::string, std::pair<double, double>> column_ranges;
  std::map<std::string, std::string> constant_texts;

  const LinearModel* find(std::string_view response) const;
};

/// Versioned JSON.
std::string to_json(const RegressionModel& model);
/// `name` stands for the text in messages.
RegressionModel parse_regression_model(std::string_view json, std::string_view name);

}  // namespace glassforge::learn
