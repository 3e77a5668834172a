// Rasmussen and Williams, Gaussian Processes for Machine Learning (2006), sections 2.2 and 5.4.

#include "glassforge/learn/regression/gaussian_process.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/learn/algebra/symmetric.hpp"
#include "glassforge/learn/algebra/vectors.hpp"
#include "glassforge/learn/folds.hpp"

namespace glassforge::learn {
namespace {

constexpr std::size_t kMostTuningRows = 160;
/// In standard deviations of a predictor.
constexpr double kKernelLengths[] = {0.4, 1, 2.5};
/// The log likelihood that a kernel must gain over noise alone, for the choices it was given.
constexpr double kLeastLikelihoodGain = 1;

// With the overall variance at its best value, and constants left out.
double profile_likelihood(std::span<const double> eigenvalues, std::span<const double> projections,
                          double noise) {
  double squares = 0;
  double log_determinant = 0;
  for (std::size_t k = 0; k < eigenvalues.size(); ++k) {
    squares += projections[k] * projections[k] / (eigenvalues[k] + noise);
    log_determinant += std::log(eigenvalues[k] + noise);
  }
  return -0.5 * (eigenvalues.size() * std::log(squares) + log_determinant);
}

}  // namespace

double GaussianProcess::Kernel::between(std::span<const double> a,
                                        std::span<const double> b) const {
  double sum = 0;
  for (std::size_t j = 0; j < a.size(); ++j) {
    const double exponent = -0.5 * (a[j] - b[j]) * (a[j] - b[j]) / (length * length);
    sum += additive ? std::exp(exponent) : exponent;
  }
  return additive ? sum / a.size() : std::exp(sum / a.size());
}

GaussianProcess::GaussianProcess(const Columns& x, std::size_t rows, const LinearSolver& scaling)
    : mean_(scaling.means()),
      scale_(scaling.scales()),
      fitted_rows_(evenly_spaced(rows, kMostRows)),
      tuning_points_(evenly_spaced(fitted_rows_.size(), kMostTuningRows)) {
  for (const std::size_t row : fitted_rows_) points_.push_back(point(x, row));
  for (const bool additive : {false, true}) {
    if (x.size() < (additive ? 2 : 1)) continue;
    for (const double length : kKernelLengths) {
      Kernel kernel{.additive = additive, .length = length};
      kernel.eigenvectors = kernel_matrix(kernel, tuning_points_);
      kernel.eigenvalues = diagonalise(kernel.eigenvectors, tuning_points_.size());
      kernels_.push_back(std::move(kernel));
    }
  }
}

std::vector<double> GaussianProcess::point(const Columns& x, std::size_t row) const {
  std::vector<double> values(x.size());
  for (std::size_t j = 0; j < x.size(); ++j) values[j] = (x[j][row] - mean_[j]) / scale_[j];
  return values;
}

std::vector<double> GaussianProcess::kernel_matrix(const Kernel& kernel,
                                                   std::span<const std::size_t> rows) const {
  const std::size_t size = rows.size();
  std::vector<double> matrix(size * size);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      matrix[i * size + j] = matrix[j * size + i] =
          kernel.between(points_[rows[i]], points_[rows[j]]);
  }
  return matrix;
}

Columns GaussianProcess::fit_and_predict(std::span<const double> y,
                                         const std::vector<const Columns*>& places) const {
  const std::vector<double> fitted = take(std::vector(y.begin(), y.end()), fitted_rows_);
  const std::vector<double> tuning = take(fitted, tuning_points_);
  const Kernel* chosen = nullptr;
  double chosen_noise = 0;
  double best = -0.5 * tuning.size() * std::log(dot_product(tuning, tuning)) + kLeastLikelihoodGain;
  for (const Kernel& kernel : kernels_) {
    std::vector<double> projections(tuning.size());
    for (std::size_t k = 0; k < tuning.size(); ++k)
      projections[k] = dot_product(matrix_column(kernel.eigenvectors, tuning.size(), k), tuning);
    for (int step = -20; step <= 4; ++step) {
      const double noise = std::ldexp(1.0, step);
      const double likelihood = profile_likelihood(kernel.eigenvalues, projections, noise);
      if (!(likelihood > best)) continue;
      best = likelihood;
      chosen = &kernel;
      chosen_noise = noise;
    }
  }
  std::vector<double> weights;
  if (chosen != nullptr) {
    std::vector<double> matrix =
        kernel_matrix(*chosen, evenly_spaced(fitted.size(), fitted.size()));
    for (std::size_t i = 0; i < fitted.size(); ++i) matrix[i * fitted.size() + i] += chosen_noise;
    weights = solve_positive(std::move(matrix), fitted.size(), fitted);
  }
  Columns predictions;
  for (const Columns* x : places) {
    std::vector<double>& values = predictions.emplace_back(x->empty() ? 0 : x->front().size());
    for (std::size_t row = 0; row < values.size() && !weights.empty(); ++row) {
      const std::vector<double> here = point(*x, row);
      for (std::size_t i = 0; i < weights.size(); ++i)
        values[row] += weights[i] * chosen->between(here, points_[i]);
    }
  }
  return predictions;
}

}  // namespace glassforge::learn
