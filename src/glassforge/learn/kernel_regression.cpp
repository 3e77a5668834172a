#include "glassforge/learn/kernel_regression.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/learn/algebra/cholesky.hpp"

namespace glassforge::learn {
namespace {

// With the linear columns, the first landmarks carry the broad trend. Its variance costs the square
// of their number, so the rest only tell how near the data is.
constexpr std::size_t kTrendLandmarks = 64;
constexpr std::size_t kQueryChunk = 48;

std::size_t linear_width(const KernelInputs& inputs) {
  return padded(1 + inputs.smooth.columns() + inputs.linear.columns());
}

// Bayesian linear regression on the first `width` features, whose weights are standard normal.
class WeightPosterior {
 public:
  // `unexplained` is each row's prior variance that these features lack.
  WeightPosterior(const FloatMatrix& features, std::size_t width, std::vector<float> unexplained)
      : features_(features), width_(width), unexplained_(std::move(unexplained)) {}

  void solve(std::span<const float> targets, std::span<const float> noise) {
    FloatMatrix scaled(features_.rows(), width_);
    for (std::size_t i = 0; i < scaled.rows(); ++i) {
      add_scaled(scaled.row(i), features_.row(i), 1 / std::sqrt(noise[i] + unexplained_[i]));
    }
    FloatMatrix precision = gram(scaled.block());
    for (std::size_t j = 0; j < width_; ++j) precision(j, j) = precision(j, j) * (1 + 2e-6F) + 1;
    root = inverse_root(std::move(precision));

    // The second round removes most of the first's rounding error.
    weights.assign(width_, 0);
    for (int round = 0; round < 2; ++round) {
      FloatMatrix slope(1, width_);
      add_scaled(slope.row(0), weights, -1);
      for (std::size_t i = 0; i < features_.rows(); ++i) {
        const float error = targets[i] - dot(weights, features_.row(i));
        add_scaled(slope.row(0), features_.row(i), error / (noise[i] + unexplained_[i]));
      }
      FloatMatrix half(1, width_);
      multiply_upper(slope.block(), root, half.block());
      for (std::size_t j = 0; j < width_; ++j) weights[j] += dot(root.row(j), half.row(0));
    }
  }

  void reweigh(std::span<const float> targets, float typical, std::span<float> noise) const {
    FloatMatrix spread(features_.rows(), width_);
    multiply_upper(features_.block(), root, spread.block());
    for (std::size_t i = 0; i < noise.size(); ++i) {
      const float share = noise[i] / (noise[i] + unexplained_[i]);
      const float error = share * (targets[i] - dot(weights, features_.row(i)));
      const float doubt = share * (unexplained_[i] + share * dot(spread.row(i), spread.row(i)));
      noise[i] = student_noise(typical, error * error + doubt);
    }
  }

  std::vector<float> weights;
  FloatMatrix root;

 private:
  const FloatMatrix& features_;
  std::size_t width_;
  std::vector<float> unexplained_;
};

}  // namespace

KernelInputs KernelInputs::select(std::span<const std::size_t> rows) const {
  return {select_rows(smooth, rows), select_rows(rough, rows), select_rows(linear, rows)};
}

KernelQuery::KernelQuery(const KernelInputs& inputs)
    : KernelQuery(inputs, {with_lengths(inputs.rough)}) {}

KernelQuery::KernelQuery(const KernelInputs& inputs, Points rough_points)
    : smooth(with_lengths(inputs.smooth)),
      rough(std::move(rough_points)),
      linear(inputs.rows(), linear_width(inputs)) {
  for (std::size_t i = 0; i < inputs.rows(); ++i) {
    linear(i, 0) = 1;
    float* next = std::copy_n(inputs.smooth.row(i).data(), inputs.smooth.columns(), &linear(i, 1));
    std::copy_n(inputs.linear.row(i).data(), inputs.linear.columns(), next);
  }
}

Clusters kernel_clusters(const KernelInputs& inputs, const KernelSettings& settings,
                         std::size_t count) {
  const std::size_t split = inputs.smooth.columns();
  FloatMatrix points(inputs.rows(), split + inputs.rough.columns());
  for (std::size_t i = 0; i < inputs.rows(); ++i) {
    add_scaled(points.row(i).first(split), inputs.smooth.row(i), std::sqrt(settings.smooth_scale));
    add_scaled(points.row(i).subspan(split), inputs.rough.row(i), std::sqrt(settings.rough_scale));
  }
  return {points, count};
}

KernelRegression::KernelRegression(const Data& data, std::span<const std::size_t> rows,
                                   std::span<float> noise, int robust_passes)
    : settings_(data.settings) {
  KernelInputs centres{data.clusters.centres(data.inputs.smooth, rows),
                       data.clusters.centres(data.inputs.rough, rows)};
  centres.linear = FloatMatrix(centres.rows(), data.inputs.linear.columns());
  smooth_ = Landmarks(centres.smooth);
  rough_ = Landmarks(centres.rough);
  const FloatMatrix whiten = whitening(centres);

  const KernelQuery query(data.inputs.select(rows));
  const Survey survey(query.rough, rough_);
  FloatMatrix features(rows.size(), whiten.columns());
  FloatMatrix basis;
  for (std::size_t first = 0; first < rows.size(); first += kQueryChunk) {
    std::vector<KernelEstimate> chunk(std::min(kQueryChunk, rows.size() - first));
    expand(query, survey, first, chunk, basis);
    multiply_upper(basis.block(), whiten,
                   features.block().part(first, 0, chunk.size(), whiten.columns()));
  }

  const std::size_t offset = query.linear.columns();
  const auto posterior_on = [&](std::size_t landmarks) {
    const float prior =
        settings_.smooth_variance +
        settings_.rough_variance * std::exp(-std::sqrt(KernelSettings::kRoughFloor));
    std::vector<float> unexplained(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::span<const float> local = features.row(i).subspan(offset, landmarks);
      unexplained[i] = std::max(prior - dot(local, local), 0.0F);
    }
    return WeightPosterior(features, offset + landmarks, std::move(unexplained));
  };

  const std::vector<float> targets = values_at(data.targets, rows);
  std::vector<float> own_noise = values_at(noise, rows);
  WeightPosterior full = posterior_on(centres.rows());
  full.solve(targets, own_noise);
  for (int pass = 0; pass < robust_passes; ++pass) {
    full.reweigh(targets, settings_.noise_variance, own_noise);
    full.solve(targets, own_noise);
    for (std::size_t i = 0; i < rows.size(); ++i) noise[rows[i]] = own_noise[i];
  }
  weights_ = FloatMatrix(1, whiten.rows());
  for (std::size_t j = 0; j < whiten.rows(); ++j) weights_(0, j) = dot(whiten.row(j), full.weights);

  WeightPosterior trend = posterior_on(std::min(kTrendLandmarks, centres.rows()));
  trend.solve(targets, own_noise);
  const std::size_t width = trend.root.rows();
  trend_root_ = FloatMatrix(width, width);
  multiply_upper(whiten.block().part(0, 0, width, width), trend.root, trend_root_.block());
}

// Maps the basis to features whose weights are independent and standard normal before the data.
FloatMatrix KernelRegression::whitening(const KernelInputs& centres) const {
  const KernelQuery query(centres);
  const std::size_t offset = query.linear.columns();
  const std::size_t count = centres.rows();
  std::vector<KernelEstimate> unused(count);
  FloatMatrix basis;
  expand(query, Survey(query.rough, rough_), 0, unused, basis);
  FloatMatrix covariance(count, count);
  for (std::size_t i = 0; i < count; ++i) {
    std::copy_n(&basis(i, offset), count, &covariance(i, 0));
    covariance(i, i) *= 1 + 1e-4F;
  }
  const FloatMatrix root = inverse_root(std::move(covariance));

  FloatMatrix result(offset + count, offset + count);
  result(0, 0) = 1;
  for (std::size_t j = 1; j < offset; ++j) {
    const bool trend = j <= centres.smooth.columns();
    result(j, j) = std::sqrt(trend ? settings_.trend_variance : settings_.linear_variance);
  }
  for (std::size_t i = 0; i < count; ++i) {
    std::copy_n(root.row(i).data(), count, &result(offset + i, offset));
  }
  return result;
}

void KernelRegression::expand(const KernelQuery& query, const Survey& rough_survey,
                              std::size_t first, std::span<KernelEstimate> nearest,
                              FloatMatrix& basis) const {
  thread_local FloatMatrix smooth;
  thread_local FloatMatrix rough;
  const std::size_t count = nearest.size();
  smooth_.squared_distances(query.smooth.block().part(first, 0, count, query.smooth.columns()),
                            smooth);
  apply_matern(smooth, settings_.smooth_scale, 0, true);
  rough_survey.squared_distances(first, count, rough);
  apply_matern(rough, settings_.rough_scale, KernelSettings::kRoughFloor, false);

  const auto left_over = [](std::span<const float> correlations) {
    const float best = largest(correlations);
    return std::max(1 - best * best, 0.0F);
  };
  const std::size_t offset = query.linear.columns();
  basis.reshape(count, offset + smooth_.size());
  for (std::size_t i = 0; i < count; ++i) {
    std::copy_n(query.linear.row(first + i).data(), offset, &basis(i, 0));
    combine(basis.row(i).subspan(offset), smooth.row(i), settings_.smooth_variance, rough.row(i),
            settings_.rough_variance);
    nearest[i].smooth_variance = settings_.smooth_variance * left_over(smooth.row(i));
    nearest[i].rough_variance = settings_.rough_variance * left_over(rough.row(i));
  }
}

std::vector<KernelEstimate> KernelRegression::predict(const KernelQuery& query) const {
  thread_local FloatMatrix basis;
  thread_local FloatMatrix spread;
  const Survey survey(query.rough, rough_);
  std::vector<KernelEstimate> results(query.linear.rows());
  for (std::size_t first = 0; first < results.size(); first += kQueryChunk) {
    const std::size_t count = std::min(kQueryChunk, results.size() - first);
    const std::span<KernelEstimate> chunk = std::span(results).subspan(first, count);
    expand(query, survey, first, chunk, basis);
    for (std::size_t i = 0; i < count; ++i) chunk[i].mean = dot(basis.row(i), weights_.row(0));
    spread.reshape(count, trend_root_.columns());
    multiply_upper(basis.block(), trend_root_, spread.block());
    for (std::size_t i = 0; i < count; ++i) {
      chunk[i].trend_variance = dot(spread.row(i), spread.row(i));
    }
  }
  return results;
}

KernelRegression::KernelRegression(ArchiveReader& archive, const KernelInputs& like)
    : smooth_(archive), rough_(archive), weights_(archive.matrix()), trend_root_(archive.matrix()) {
  for (const auto field : kKernelSettings) settings_.*field = static_cast<float>(archive.number());
  archive.expect(smooth_.dimensions() == like.smooth.columns() &&
                 rough_.dimensions() == like.rough.columns() && rough_.size() == smooth_.size());
  archive.expect(weights_.rows() == 1 && weights_.columns() == linear_width(like) + smooth_.size());
  archive.expect(trend_root_.rows() == trend_root_.columns() &&
                 trend_root_.rows() <= weights_.columns());
}

void KernelRegression::write(ArchiveWriter& archive) const {
  smooth_.write(archive);
  rough_.write(archive);
  archive.matrix(weights_);
  archive.matrix(trend_root_);
  for (const auto field : kKernelSettings) archive.number(settings_.*field);
}

}  // namespace glassforge::learn
