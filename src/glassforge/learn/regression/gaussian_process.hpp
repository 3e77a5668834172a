#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "glassforge/learn/regression/linear.hpp"

namespace glassforge::learn {

/// An exact Gaussian process with a zero mean, meant for what a linear fit leaves over. Its kernel
/// and noise are chosen by the marginal likelihood, and one of the choices is noise alone.
class GaussianProcess {
 public:
  /// Of more rows than this, an evenly spaced sample is fitted.
  static constexpr std::size_t kMostRows = 600;

  GaussianProcess(const Columns& x, std::size_t rows, const LinearSolver& scaling);

  /// Fits `y`, and predicts at each row of each of `places`.
  Columns fit_and_predict(std::span<const double> y,
                          const std::vector<const Columns*>& places) const;

 private:
  struct Kernel {
    /// A sum of one squared exponential for each predictor, or one over them all.
    bool additive = false;
    double length = 1;
    std::vector<double> eigenvalues;
    std::vector<double> eigenvectors;

    double between(std::span<const double> a, std::span<const double> b) const;
  };

  std::vector<double> point(const Columns& x, std::size_t row) const;
  std::vector<double> kernel_matrix(const Kernel& kernel, std::span<const std::size_t> rows) const;

  std::vector<double> mean_;
  std::vector<double> scale_;
  std::vector<std::size_t> fitted_rows_;
  /// One standardised point for each fitted row.
  Columns points_;
  /// Places in points_.
  std::vector<std::size_t> tuning_points_;
  std::vector<Kernel> kernels_;
};

}  // namespace glassforge::learn
