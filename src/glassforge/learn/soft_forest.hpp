#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "glassforge/core/random.hpp"
#include "glassforge/learn/algebra/dense.hpp"
#include "glassforge/learn/archive.hpp"

namespace glassforge::learn {

/// An extremely randomised regression tree (Geurts, Ernst and Wehenkel, 2006) whose splits are
/// ramps: a point near a threshold goes down both sides, so the prediction is continuous.
class SoftTree {
 public:
  struct Data {
    /// A row for each input and a column for each example: the transpose of the usual.
    const FloatMatrix& inputs;
    std::span<const float> targets;
    std::span<const float> weights;
  };

  /// Grown on one or more `rows`.
  SoftTree(const Data& data, std::vector<std::size_t> rows, Random random);
  SoftTree(ArchiveReader& archive, std::size_t inputs);
  void write(ArchiveWriter& archive) const;

  struct Node {
    float value = 0;      ///< A leaf's mean, or a split's threshold.
    float steepness = 0;  ///< One over the width of the ramp; zero in a leaf.
    std::uint32_t input = 0;
    std::uint32_t lower = 0;  ///< The upper child follows it. Zero in a leaf.
  };
  /// The root first.
  std::span<const Node> nodes() const { return nodes_; }

 private:
  std::vector<Node> nodes_;
};

/// The mean over the trees. A point's result does not depend on the other points.
std::vector<float> predict_forest(std::span<const SoftTree> trees, const FloatMatrix& points);

}  // namespace glassforge::learn
