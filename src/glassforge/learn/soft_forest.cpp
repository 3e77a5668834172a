#include "glassforge/learn/soft_forest.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace glassforge::learn {
namespace {

constexpr std::size_t kFewestToSplit = 4;
// Of a node's range. Wider ramps are smoother, but send a point down more branches.
constexpr float kRampShare = 0.04F;
// Inputs are expected to have a spread near 1.
constexpr float kNarrowestRamp = 0.025F;

struct Cut {
  std::size_t input = 0;
  float threshold = 0;
  float range = 0;
};

// The rows that reach a node, with their weighted deviations from its mean.
class NodeSample {
 public:
  void take(const SoftTree::Data& data, std::span<const std::size_t> rows) {
    weights_.clear();
    deviations_.clear();
    double sum = 0;
    total_ = 0;
    for (const std::size_t row : rows) {
      sum += data.weights[row] * data.targets[row];
      total_ += data.weights[row];
    }
    mean_ = static_cast<float>(sum / total_);
    varies_ = false;
    for (const std::size_t row : rows) {
      weights_.push_back(data.weights[row]);
      deviations_.push_back(data.weights[row] * (data.targets[row] - mean_));
      varies_ = varies_ || std::abs(data.targets[row] - mean_) > 0.02F;
    }
  }

  float mean() const { return mean_; }

  // The best of random cuts through a quarter of the inputs.
  std::optional<Cut> best_cut(const FloatMatrix& inputs, std::span<const std::size_t> rows,
                              Random& random) {
    if (!varies_ || rows.size() < kFewestToSplit) return {};
    std::optional<Cut> best;
    float most = 0;
    values_.resize(rows.size());
    for (std::size_t trial = 0; trial <= inputs.rows() / 4; ++trial) {
      const std::size_t input = random.below(inputs.rows());
      float low = inputs(input, rows[0]);
      float high = low;
      for (std::size_t i = 0; i < rows.size(); ++i) {
        values_[i] = inputs(input, rows[i]);
        low = std::min(low, values_[i]);
        high = std::max(high, values_[i]);
      }
      if (high - low < kNarrowestRamp) continue;
      const auto threshold = static_cast<float>(low + (high - low) * random.uniform(0.02, 0.98));
      const float gain = gain_at(threshold);
      if (gain <= most) continue;
      most = gain;
      best = {input, threshold, high - low};
    }
    return best;
  }

 private:
  // The fall in the squared error, up to a factor.
  float gain_at(float threshold) const {
    float weight = 0;
    float deviation = 0;
#pragma omp simd reduction(+ : weight, deviation)
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const float below = values_[i] < threshold ? 1.0F : 0.0F;
      weight += below * weights_[i];
      deviation += below * deviations_[i];
    }
    return deviation * deviation / (weight * (static_cast<float>(total_) - weight));
  }

  std::vector<float> weights_;
  std::vector<float> deviations_;
  std::vector<float> values_;
  double total_ = 0;
  float mean_ = 0;
  bool varies_ = false;
};

}  // namespace

SoftTree::SoftTree(const Data& data, std::vector<std::size_t> rows, Random random) {
  std::vector<std::span<std::size_t>> members = {rows};
  NodeSample sample;
  for (std::size_t node = 0; node < members.size(); ++node) {
    const std::span<std::size_t> own = members[node];
    sample.take(data, own);
    const std::optional<Cut> cut = sample.best_cut(data.inputs, own, random);
    if (!cut) {
      nodes_.push_back({sample.mean()});
      continue;
    }
    nodes_.push_back({cut->threshold, 1 / std::max(kRampShare * cut->range, kNarrowestRamp),
                      static_cast<std::uint32_t>(cut->input),
                      static_cast<std::uint32_t>(members.size())});
    const auto upper = std::stable_partition(own.begin(), own.end(), [&](std::size_t row) {
      return data.inputs(cut->input, row) < cut->threshold;
    });
    members.emplace_back(own.begin(), upper);
    members.emplace_back(upper, own.end());
  }
}

// Children are numbered in the order of their parents, so they need not be stored.
SoftTree::SoftTree(ArchiveReader& archive, std::size_t inputs) {
  const FloatMatrix stored = archive.matrix();
  archive.expect(stored.rows() == 3);
  std::uint32_t numbered = 1;
  for (std::size_t i = 0; i < stored.columns(); ++i) {
    archive.expect(i < numbered && stored(2, i) >= 0 && stored(2, i) < static_cast<float>(inputs));
    const bool splits = stored(1, i) != 0;
    nodes_.push_back({stored(0, i), stored(1, i), static_cast<std::uint32_t>(stored(2, i)),
                      splits ? numbered : 0});
    numbered += splits ? 2 : 0;
  }
  archive.expect(numbered == nodes_.size());
}

void SoftTree::write(ArchiveWriter& archive) const {
  FloatMatrix stored(3, nodes_.size());
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    stored(0, i) = nodes_[i].value;
    stored(1, i) = nodes_[i].steepness;
    stored(2, i) = static_cast<float>(nodes_[i].input);
  }
  archive.matrix(stored);
}

}  // namespace glassforge::learn
