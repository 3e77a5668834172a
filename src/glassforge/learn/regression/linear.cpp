#include "glassforge/learn/regression/linear.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/learn/algebra/symmetric.hpp"
#include "glassforge/learn/algebra/vectors.hpp"
#include "glassforge/learn/folds.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::learn {
namespace {

/// A predictor with less of its variance unexplained by the earlier ones depends on them.
constexpr double kLeastOwnVariance = 1e-11;
constexpr int kMostSweeps = 20000;
constexpr int kSweepsBetweenSolves = 6;

std::vector<double> falling_penalties(double largest, double ratio, int count) {
  std::vector<double> penalties(count);
  for (int step = 0; step < count; ++step)
    penalties[step] = largest * std::pow(ratio, step / (count - 1.0));
  return penalties;
}

std::vector<std::size_t> places_not_zero(const std::vector<double>& weights) {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < weights.size(); ++place) {
    if (weights[place] != 0) places.push_back(place);
  }
  return places;
}

std::vector<double> centred(std::span<const double> values) {
  std::vector<double> deviations(values.begin(), values.end());
  const double centre = mean(values);
  for (double& value : deviations) value -= centre;
  return deviations;
}

}  // namespace

std::vector<double> Plane::predict(const Columns& x, std::size_t rows) const {
  std::vector<double> values(rows, intercept);
  for (std::size_t predictor = 0; predictor < x.size(); ++predictor) {
    if (coefficients[predictor] != 0) add_multiple(values, coefficients[predictor], x[predictor]);
  }
  return values;
}

LinearSolver::LinearSolver(const Columns& x, std::size_t rows) : rows_(rows), gram_(x.size()) {
  z_.reserve(rows * x.size());
  for (const std::vector<double>& column : x) {
    const bool constant = is_constant(column);
    const std::vector<double> deviations = centred(column);
    mean_.push_back(mean(column));
    scale_.push_back(constant ? 1 : std::sqrt(dot_product(deviations, deviations) / rows));
    const double factor = constant ? 0 : 1 / scale_.back();
    for (const double deviation : deviations) z_.push_back(deviation * factor);
  }
}

const std::vector<double>& LinearSolver::gram_column(std::size_t predictor) {
  std::vector<double>& column = gram_[predictor];
  for (std::size_t other = column.size(); other < predictors(); ++other) {
    const bool known = other != predictor && !gram_[other].empty();
    column.push_back(
        known ? gram_[other][predictor]
              : dot_product(matrix_column(z_, rows_, predictor), matrix_column(z_, rows_, other)) /
                    rows_);
  }
  return column;
}

std::vector<double> LinearSolver::covariances_with(std::span<const double> y) const {
  const std::vector<double> deviations = centred(y);
  std::vector<double> covariances(predictors());
  for (std::size_t j = 0; j < predictors(); ++j)
    covariances[j] = dot_product(matrix_column(z_, rows_, j), deviations) / rows_;
  return covariances;
}

Plane LinearSolver::unscaled(std::vector<double> weights, std::span<const double> y) const {
  for (std::size_t j = 0; j < predictors(); ++j) weights[j] /= scale_[j];
  const double intercept = mean(y) - dot_product(weights, mean_);
  return {intercept, std::move(weights)};
}

// Cholesky's factorisation in the predictors' order, passing over those that bring nothing new.
std::vector<std::size_t> LinearSolver::dependent_predictors() {
  std::vector<std::size_t> dependent;
  std::vector<std::size_t> kept;
  Columns factor;
  for (std::size_t j = 0; j < predictors(); ++j) {
    std::vector<double> row;
    for (std::size_t k = 0; k < kept.size(); ++k) {
      row.push_back((gram_column(kept[k])[j] - dot_product(row, factor[k])) / factor[k][k]);
    }
    const double own_variance = gram_column(j)[j] - dot_product(row, row);
    if (own_variance < kLeastOwnVariance) {
      dependent.push_back(j);
      continue;
    }
    row.push_back(std::sqrt(own_variance));
    factor.push_back(std::move(row));
    kept.push_back(j);
  }
  return dependent;
}

Plane LinearSolver::least_squares(std::span<const double> y) {
  std::vector<double> weights(predictors(), 1);
  for (const std::size_t j : dependent_predictors()) weights[j] = 0;
  const std::vector<std::size_t> used = places_not_zero(weights);
  std::fill(weights.begin(), weights.end(), 0);
  // The second round fits the residuals, which wins back the digits that z'z loses.
  std::vector<double> residuals(y.begin(), y.end());
  for (int round = 0; round < 2; ++round) {
    const std::vector<double> change = solve_among(used, covariances_with(residuals));
    for (std::size_t k = 0; k < change.size(); ++k) {
      weights[used[k]] += change[k];
      add_multiple(residuals, -change[k], matrix_column(z_, rows_, used[k]));
    }
  }
  return unscaled(std::move(weights), y);
}

std::vector<double> LinearSolver::gram_among(std::span<const std::size_t> used) {
  std::vector<double> gram;
  gram.reserve(used.size() * used.size());
  for (const std::size_t j : used) {
    const std::vector<double>& column = gram_column(j);
    for (const std::size_t k : used) gram.push_back(column[k]);
  }
  return gram;
}

std::vector<double> LinearSolver::solve_among(std::span<const std::size_t> used,
                                              const std::vector<double>& right) {
  return solve_positive(gram_among(used), used.size(), take(right, used));
}

// With more predictors than rows, zz' is the smaller matrix and has the same eigenvalues as z'z.
std::vector<Plane> LinearSolver::ridge(std::span<const double> y,
                                       std::span<const double> penalties) {
  const bool wide = predictors() > rows_;
  const std::size_t size = wide ? rows_ : predictors();
  if (eigenvalues_.empty()) {
    eigenvectors_.assign(size * size, 0);
    for (std::size_t j = 0; j < predictors(); ++j) {
      const auto column = [&](std::size_t k) {
        return std::span(eigenvectors_).subspan(k * size, size);
      };
      const auto z = matrix_column(z_, rows_, j);
      if (!wide) add_multiple(column(j), rows_, gram_column(j));
      for (std::size_t row = 0; wide && row < rows_; ++row) add_multiple(column(row), z[row], z);
    }
    eigenvalues_ = diagonalise(eigenvectors_, size);
  }
  const std::vector<double> right = wide ? centred(y) : covariances_with(y);
  std::vector<Plane> planes;
  for (const double penalty : penalties) {
    std::vector<double> solution(size);
    for (std::size_t k = 0; k < size; ++k) {
      if (eigenvalues_[k] < kLeastOwnVariance * rows_) continue;
      const auto vector = matrix_column(eigenvectors_, size, k);
      add_multiple(solution, rows_ * dot_product(vector, right) / (eigenvalues_[k] + penalty),
                   vector);
    }
    planes.push_back(unscaled(wide ? covariances_with(solution) : solution, y));
  }
  return planes;
}

// With the signs known, the lasso is a linear system. Moving towards its solution until a weight
// reaches zero always lowers the cost, and ends the crawl of coordinate descent among correlated
// predictors.
void LinearSolver::solve_active(std::vector<double>& weights, std::vector<double>& gradient,
                                double penalty) {
  const std::vector<std::size_t> active = places_not_zero(weights);
  std::vector<double> pull = gradient;
  for (const std::size_t j : active) pull[j] -= std::copysign(penalty, weights[j]);
  const std::vector<double> change = solve_among(active, pull);
  double share = 1;
  for (std::size_t k = 0; k < change.size(); ++k) {
    if (change[k] * weights[active[k]] < 0)
      share = std::min(share, -weights[active[k]] / change[k]);
  }
  for (std::size_t k = 0; k < change.size(); ++k) {
    weights[active[k]] += share * change[k];
    add_multiple(gradient, -share * change[k], gram_column(active[k]));
  }
}

// Coordinate descent with covariance updates: Friedman, Hastie and Tibshirani,
// doi:10.18637/jss.v033.i01.
void LinearSolver::descend(std::vector<double>& weights, std::vector<double>& gradient,
                           double penalty, double tolerance) {
  for (int sweep = 1; sweep <= kMostSweeps; ++sweep) {
    double largest_change = 0;
    for (std::size_t j = 0; j < predictors(); ++j) {
      const double unshrunk = weights[j] + gradient[j];
      const double excess = std::abs(unshrunk) - penalty;
      const double weight = excess > tolerance ? std::copysign(excess, unshrunk) : 0;
      if (weight == weights[j]) continue;
      add_multiple(gradient, weights[j] - weight, gram_column(j));
      largest_change = std::max(largest_change, std::abs(weight - weights[j]));
      weights[j] = weight;
    }
    if (largest_change <= 2 * tolerance) return;
    if (sweep % kSweepsBetweenSolves == 0) solve_active(weights, gradient, penalty);
  }
}

std::vector<Plane> LinearSolver::lasso(std::span<const double> y,
                                       std::span<const double> penalties) {
  const double tolerance = 1e-12 * standard_deviation(y);
  std::vector<double> weights(predictors());
  std::vector<double> gradient = covariances_with(y);
  std::vector<Plane> planes;
  for (const double penalty : penalties) {
    descend(weights, gradient, penalty, tolerance);
    planes.push_back(unscaled(weights, y));
  }
  return planes;
}

std::vector<double> LinearSolver::ridge_penalties() const {
  return falling_penalties(100.0 * rows_, 1e-8, 33);
}

std::vector<double> LinearSolver::lasso_penalties(std::span<const double> y) const {
  double largest = 0;
  for (const double covariance : covariances_with(y))
    largest = std::max(largest, std::abs(covariance));
  // Near as many predictors as rows, small penalties only interpolate the noise.
  return falling_penalties(largest, 2 * predictors() > rows_ ? 0.02 : 1e-4, 41);
}

std::vector<double> LinearSolver::covariance(const Plane& plane, double ridge_penalty) {
  const std::vector<std::size_t> used = places_not_zero(plane.coefficients);
  std::vector<double> gram = gram_among(used);
  std::vector<double> identity(gram.size());
  for (std::size_t k = 0; k < used.size(); ++k) {
    gram[k * used.size() + k] += ridge_penalty / rows_ + kLeastOwnVariance;
    identity[k * used.size() + k] = 1;
  }
  const std::vector<double> inverse =
      solve_positive(std::move(gram), used.size(), std::move(identity));
  std::vector<double> full(predictors() * predictors());
  for (std::size_t entry = 0; entry < inverse.size(); ++entry) {
    const std::size_t j = used[entry / used.size()];
    const std::size_t k = used[entry % used.size()];
    full[j * predictors() + k] = inverse[entry] / (rows_ * scale_[j] * scale_[k]);
  }
  return full;
}

}  // namespace glassforge::learn
