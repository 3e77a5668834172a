#pragma once

#include <cstdint>
#include <vector>

#include "glassforge/core/chemistry/composition.hpp"

namespace glassforge::alloy {

inline constexpr std::size_t kMostSampledComponents = 10;

/// All alloys of these elements whose shares are multiples of a step.
struct SampleSpace {
  std::vector<Element> elements;
  std::size_t fewest_components = 2;
  std::size_t most_components = 7;
  double step_percent = 10;
};

/// How many steps make 100 at%. Refuses a step that does not divide it.
std::size_t steps_in_whole(double step_percent);

/// Random alloys, all different, with as many for each number of components as the space allows.
/// Nothing is stored: the space is numbered and cut into as many runs as alloys are wanted, and
/// alloy i is drawn from run i.
class AlloySample {
 public:
  AlloySample(SampleSpace space, std::uint64_t count, std::uint64_t seed);

  /// Less than was asked for if the space holds no more.
  std::uint64_t size() const { return size_; }
  Composition operator[](std::uint64_t index) const;

 private:
  using Rank = __uint128_t;
  static constexpr std::uint64_t kTooManyWays = std::uint64_t{1} << 62;

  /// The alloys with one number of components.
  struct Family {
    std::size_t components = 0;
    std::uint64_t splits = 0;  ///< Ways to share the steps among one set of elements.
    Rank alloys = 0;
    std::uint64_t drawn = 0;
  };

  /// The `rank`th way to choose `count` of the numbers below `limit`, in falling order.
  void choose(std::uint64_t rank, std::size_t limit, std::size_t count, std::size_t* chosen) const;

  SampleSpace space_;
  std::size_t steps_;
  std::uint64_t seed_;
  std::uint64_t size_ = 0;
  /// [k][n] is n choose k, or kTooManyWays.
  std::vector<std::vector<std::uint64_t>> binomials_;
  std::vector<Family> families_;
};

}  // namespace glassforge::alloy
