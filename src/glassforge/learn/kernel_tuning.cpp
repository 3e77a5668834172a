#include <algorithm>
#include <array>
#include <cmath>

#include "glassforge/learn/algebra/cholesky.hpp"
#include "glassforge/learn/kernel_regression.hpp"

namespace glassforge::learn {
namespace {

constexpr std::size_t kTuningRows = 700;
constexpr int kTuningSteps = 22;
// Keeps the covariance well enough conditioned for single precision.
constexpr float kLeastNoise = 3e-4F;

FloatMatrix products_of_rows(const FloatMatrix& points) {
  FloatMatrix columns;
  transpose(points.block(), columns);
  return gram(columns.block());
}

FloatMatrix distances_between_rows(const FloatMatrix& points) {
  FloatMatrix result;
  Landmarks(points).squared_distances(with_lengths(points).block(), result);
  for (std::size_t i = 0; i < result.rows(); ++i) result(i, i) = 0;
  return result;
}

float inner_product(const FloatMatrix& first, const FloatMatrix& second) {
  double sum = 0;
  for (std::size_t i = 0; i < first.rows(); ++i) sum += dot(first.row(i), second.row(i));
  return static_cast<float>(sum);
}

// Adam on the logarithm of one setting.
class LogClimber {
 public:
  float factor(int step, float slope) {
    mean_ += 0.3 * (slope - mean_);
    square_ += 0.1 * (slope * slope - square_);
    const double rate = 0.4 * (1 - 0.8 * step / kTuningSteps);
    const double size = std::sqrt(square_ / (1 - std::pow(0.9, step)) + 1e-6);
    return static_cast<float>(std::exp(rate * mean_ / (1 - std::pow(0.7, step)) / size));
  }

 private:
  double mean_ = 0;
  double square_ = 0;
};

// The exact Gaussian process of a few hundred rows.
class MarginalLikelihood {
 public:
  MarginalLikelihood(const KernelInputs& inputs, std::vector<float> targets)
      : targets_(std::move(targets)),
        noise_factors_(targets_.size(), 1),
        smooth_distances_(distances_between_rows(inputs.smooth)),
        rough_distances_(distances_between_rows(inputs.rough)),
        trend_(products_of_rows(inputs.smooth)),
        linear_(products_of_rows(inputs.linear)) {}

  // Twice the slope of the log likelihood along the logarithm of each setting.
  KernelSettings slopes(const KernelSettings& at, bool reweigh) {
    correlate(at, 1);
    const FloatMatrix surprise = surprise_at(at);
    KernelSettings slope;
    slope.smooth_variance = at.smooth_variance * inner_product(surprise, smooth_);
    slope.rough_variance = at.rough_variance * inner_product(surprise, rough_);
    slope.trend_variance = at.trend_variance * inner_product(surprise, trend_);
    slope.linear_variance = at.linear_variance * inner_product(surprise, linear_);

    constexpr float kNudge = 0.05F;
    correlate(at, 1 + kNudge);
    slope.smooth_scale =
        (at.smooth_variance * inner_product(surprise, smooth_) - slope.smooth_variance) / kNudge;
    slope.rough_scale =
        (at.rough_variance * inner_product(surprise, rough_) - slope.rough_variance) / kNudge;

    slope.noise_variance = 0;
    const float typical = at.noise_variance + kLeastNoise;
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      slope.noise_variance += surprise(i, i) * noise_factors_[i] * at.noise_variance;
      const float noise = typical * noise_factors_[i];
      const float expected_square = noise + noise * noise * surprise(i, i);
      if (reweigh) noise_factors_[i] = student_noise(typical, expected_square) / typical;
    }
    return slope;
  }

 private:
  void correlate(const KernelSettings& at, float stretch) {
    smooth_ = smooth_distances_;
    apply_matern(smooth_, at.smooth_scale * stretch, 0, true);
    rough_ = rough_distances_;
    apply_matern(rough_, at.rough_scale * stretch, KernelSettings::kRoughFloor, false);
  }

  // a a' - inverse(K), where K a = targets.
  FloatMatrix surprise_at(const KernelSettings& at) const {
    const std::size_t size = targets_.size();
    FloatMatrix covariance(size, size);
    for (std::size_t i = 0; i < size; ++i) {
      const std::span<float> row = covariance.row(i);
      add_scaled(row, smooth_.row(i), at.smooth_variance);
      add_scaled(row, rough_.row(i), at.rough_variance);
      add_scaled(row, trend_.row(i), at.trend_variance);
      add_scaled(row, linear_.row(i), at.linear_variance);
      row[i] += (at.noise_variance + kLeastNoise) * noise_factors_[i];
    }
    FloatMatrix result = products_of_rows(inverse_root(std::move(covariance)));
    std::vector<float> solution(size);
    for (std::size_t i = 0; i < size; ++i) solution[i] = dot(result.row(i), targets_);
    for (std::size_t i = 0; i < size; ++i) {
      scale_each(result.row(i), -1);
      add_scaled(result.row(i), solution, solution[i]);
    }
    return result;
  }

  std::vector<float> targets_;
  std::vector<float> noise_factors_;
  FloatMatrix smooth_distances_;
  FloatMatrix rough_distances_;
  FloatMatrix trend_;
  FloatMatrix linear_;
  FloatMatrix smooth_;
  FloatMatrix rough_;
};

}  // namespace

KernelSettings tune_kernel(const KernelInputs& inputs, std::span<const float> targets,
                           Random random) {
  Rows rows = all_rows(inputs.rows());
  random.shuffle(rows);
  rows.resize(std::min(rows.size(), kTuningRows));
  MarginalLikelihood likelihood(inputs.select(rows), values_at(targets, rows));

  // A few hundred rows with outliers leave seven settings loose. Only the noise and the common
  // size of the four terms are free.
  constexpr float kPriorSpread = 0.8F;
  const KernelSettings usual;
  KernelSettings settings;
  float common = 1;
  LogClimber common_climber;
  std::array<LogClimber, kKernelSettings.size()> climbers;
  for (int step = 1; step <= kTuningSteps; ++step) {
    const KernelSettings slopes = likelihood.slopes(settings, step > 3);
    const float growth = common_climber.factor(
        step, slopes.smooth_variance + slopes.rough_variance + slopes.trend_variance +
                  slopes.linear_variance - 0.2F * std::log(common));
    common *= growth;
    for (std::size_t i = 0; i < kKernelSettings.size(); ++i) {
      const auto field = kKernelSettings[i];
      const bool is_noise = field == &KernelSettings::noise_variance;
      const bool is_term = !is_noise && field != &KernelSettings::smooth_scale &&
                           field != &KernelSettings::rough_scale;
      if (is_term) settings.*field *= growth;
      const float strayed = std::log(settings.*field / usual.*field / (is_term ? common : 1));
      const float pull = is_noise ? 0.2F : 2 / (kPriorSpread * kPriorSpread);
      settings.*field *= climbers[i].factor(step, slopes.*field - pull * strayed);
    }
  }
  settings.noise_variance += kLeastNoise;
  return settings;
}

}  // namespace glassforge::learn
