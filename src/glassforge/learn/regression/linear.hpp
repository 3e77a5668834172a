#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace glassforge::learn {

/// One vector for each predictor.
using Columns = std::vector<std::vector<double>>;

/// In the predictors' own units.
struct Plane {
  double intercept = 0;
  std::vector<double> coefficients;

  std::vector<double> predict(const Columns& x, std::size_t rows) const;
};

/// Fits any number of responses to one set of predictors, which it standardises. Penalties are
/// those of scikit-learn's Ridge and Lasso after its StandardScaler. A constant predictor gets 0.
class LinearSolver {
 public:
  LinearSolver(const Columns& x, std::size_t rows);

  /// A predictor that is a linear combination of earlier ones gets 0.
  Plane least_squares(std::span<const double> y);
  /// The places of those predictors.
  std::vector<std::size_t> dependent_predictors();

  std::vector<Plane> ridge(std::span<const double> y, std::span<const double> penalties);
  /// Quickest with falling penalties.
  std::vector<Plane> lasso(std::span<const double> y, std::span<const double> penalties);

  /// Falling, from heavy shrinkage to almost none.
  std::vector<double> ridge_penalties() const;
  /// Falling, from the one that leaves no predictor.
  std::vector<double> lasso_penalties(std::span<const double> y) const;

  /// Of the plane's coefficients that are not 0, row by row, over the variance of one observation.
  std::vector<double> covariance(const Plane& plane, double ridge_penalty);

  const std::vector<double>& means() const { return mean_; }
  /// Divides by n, and is 1 for a constant predictor.
  const std::vector<double>& scales() const { return scale_; }

 private:
  std::size_t predictors() const { return mean_.size(); }
  const std::vector<double>& gram_column(std::size_t predictor);
  std::vector<double> gram_among(std::span<const std::size_t> used);
  std::vector<double> solve_among(std::span<const std::size_t> used,
                                  const std::vector<double>& right);
  std::vector<double> covariances_with(std::span<const double> y) const;
  Plane unscaled(std::vector<double> weights, std::span<const double> y) const;
  void descend(std::vector<double>& weights, std::vector<double>& gradient, double penalty,
               double tolerance);
  void solve_active(std::vector<double>& weights, std::vector<double>& gradient, double penalty);

  std::size_t rows_;
  std::vector<double> mean_;
  std::vector<double> scale_;
  /// Standardised, column by column.
  std::vector<double> z_;
  /// Of z'z / rows, each made when first needed.
  Columns gram_;
  std::vector<double> eigenvalues_;
  std::vector<double> eigenvectors_;
};

}  // namespace glassforge::learn
