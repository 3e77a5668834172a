#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "glassforge/atoms/frame.hpp"
#include "glassforge/core/context.hpp"

namespace glassforge::analysis {

/// The place of an unordered pair of types. It does not change as types are added.
constexpr std::size_t type_pair_index(std::size_t a, std::size_t b) {
  return std::max(a, b) * (std::max(a, b) + 1) / 2 + std::min(a, b);
}

/// Radial distribution functions, averaged over the frames added so far.
class RadialDistribution {
 public:
  RadialDistribution(double range_A, double bin_width_A);

  /// A type must mean the same in every frame.
  void add(const atoms::Frame& frame, const Context& context = {});
  /// The frames of another with the same bins.
  void add(const RadialDistribution& other);

  std::size_t bins() const { return total_sums_.size(); }
  double bin_width_A() const { return bin_width_A_; }
  double range_A() const { return bins() * bin_width_A_; }
  /// The middle of the bin.
  double radius_A(std::size_t bin) const { return (bin + 0.5) * bin_width_A_; }
  double shell_volume_A3(std::size_t bin) const;

  std::size_t types() const { return share_sums_.size(); }
  double share(std::size_t type) const { return share_sums_[type] / frames_; }
  double atoms_per_A3() const { return density_sum_ / frames_; }

  std::vector<double> total() const;
  /// Missing if no frame held both types.
  std::vector<double> partial(std::size_t a, std::size_t b) const;

  /// The floor of the valley after the main peak of the total, if there is such a valley.
  std::optional<double> first_minimum_A() const;

 private:
  struct PartialSums {
    std::vector<double> values;
    std::size_t frames = 0;
  };

  double bin_width_A_;
  std::size_t frames_ = 0;
  double density_sum_ = 0;
  std::vector<double> share_sums_;
  std::vector<double> total_sums_;
  std::vector<PartialSums> partial_sums_;
};

}  // namespace glassforge::analysis
