#pragma once

// A sparse Gaussian process (FITC: Snelson and Ghahramani, 2005) with Student-t noise. Its cost is
// linear in the rows, and what it keeps is landmarks and weights. Targets should have a mean near 0
// and a spread near 1.

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "glassforge/core/random.hpp"
#include "glassforge/learn/landmarks.hpp"

namespace glassforge::learn {

/// Three views of the same points, a row each. The kernel is the sum of a Matern 3/2 term and a
/// linear one on `smooth`, an exponential term on `rough`, a linear term on `linear`, and a
/// constant.
struct KernelInputs {
  FloatMatrix smooth;
  FloatMatrix rough;
  FloatMatrix linear;

  std::size_t rows() const { return smooth.rows(); }
  KernelInputs select(std::span<const std::size_t> rows) const;
};

/// Inputs made ready once for any number of regressions.
struct KernelQuery {
  explicit KernelQuery(const KernelInputs& inputs);
  /// With `inputs.rough` in a form that is quicker to measure.
  KernelQuery(const KernelInputs& inputs, Points rough_points);

  FloatMatrix smooth;  ///< From with_lengths().
  Points rough;
  FloatMatrix linear;  ///< A one, `smooth` and `linear`, with zeros up to the padding.
};

/// Variances, and the factors on squared distances.
struct KernelSettings {
  float smooth_variance = 0.2F;
  float smooth_scale = 0.03F;
  float rough_variance = 0.03F;
  float rough_scale = 2;
  float trend_variance = 0.0028F;  ///< Of a slope along one column of `smooth`.
  float linear_variance = 0.1F;
  float noise_variance = 0.006F;

  /// Rounds off the exponential's cusp, so that slopes stay bounded.
  static constexpr float kRoughFloor = 1e-3F;
};

inline constexpr std::array kKernelSettings = {
    &KernelSettings::smooth_variance, &KernelSettings::smooth_scale,
    &KernelSettings::rough_variance,  &KernelSettings::rough_scale,
    &KernelSettings::trend_variance,  &KernelSettings::linear_variance,
    &KernelSettings::noise_variance};

/// A row's noise variance, given the expected square of its error: one step of the EM algorithm
/// for Student's t with three degrees of freedom.
constexpr float student_noise(float typical, float expected_square) {
  return (3 * typical + expected_square) / 4;
}

/// Maximises the marginal likelihood of up to 700 of the rows, under a prior that holds the length
/// scales, and the ratios of the terms, near the defaults.
KernelSettings tune_kernel(const KernelInputs& inputs, std::span<const float> targets,
                           Random random);

/// Groups of rows that the kernel finds alike.
Clusters kernel_clusters(const KernelInputs& inputs, const KernelSettings& settings,
                         std::size_t count);

struct KernelEstimate {
  float mean = 0;
  /// Of the broad trend: large where an element or a region has few rows.
  float trend_variance = 0;
  /// What the nearest landmark leaves unexplained of each of the two local terms.
  float smooth_variance = 0;
  float rough_variance = 0;
};

class KernelRegression {
 public:
  struct Data {
    const KernelInputs& inputs;
    std::span<const float> targets;
    const Clusters& clusters;
    KernelSettings settings;
  };

  /// Fits `rows` of the data, given the noise variance of every row. With `robust_passes`, the
  /// noise of those rows is re-estimated in place that many times, so that outliers count less.
  KernelRegression(const Data& data, std::span<const std::size_t> rows, std::span<float> noise,
                   int robust_passes = 0);
  /// `like` has the numbers of columns to expect.
  KernelRegression(ArchiveReader& archive, const KernelInputs& like);
  void write(ArchiveWriter& archive) const;

  const KernelSettings& settings() const { return settings_; }

  std::vector<KernelEstimate> predict(const KernelQuery& query) const;

 private:
  /// The linear columns, then the kernel at each landmark, for some of the query's rows.
  void expand(const KernelQuery& query, const Survey& rough_survey, std::size_t first,
              std::span<KernelEstimate> nearest, FloatMatrix& basis) const;
  FloatMatrix whitening(const KernelInputs& centres) const;

  KernelSettings settings_;
  Landmarks smooth_;
  Landmarks rough_;
  FloatMatrix weights_;     ///< One row.
  FloatMatrix trend_root_;  ///< Upper triangular: a root of the covariance of the first weights.
};

}  // namespace glassforge::learn
