#pragma once

// Places in a periodic box as 32-bit fractions of its edges. Their differences wrap round to the
// nearest image by themselves, and are as exact in a corner of a large box as at its origin.

#include <array>
#include <cstdint>

#include "glassforge/md/list_skin.hpp"

namespace glassforge::md::cuda {

using Fractions = std::array<std::uint32_t, 3>;
inline constexpr double kFractionsPerEdge = 0x1p32;

/// Fractions of this edge are 2e-6 Å apart.
inline constexpr double kLongestEdge_A = 1e4;
inline constexpr double kLeastWidth_A = 1;
inline constexpr double kLeastVolume_A3_per_atom = 1;

GLASSFORGE_HOST_DEVICE inline bool is_workable(const atoms::Box& box, double atom_count) {
  const atoms::Vec3 widths = box.widths();
  bool workable = box.volume() >= atom_count * kLeastVolume_A3_per_atom;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    workable = workable && widths[axis] >= kLeastWidth_A && norm(box.edge(axis)) <= kLongestEdge_A;
  }
  return workable;
}

constexpr Fractions fractions_of(const atoms::Box& box, const atoms::Vec3& position) {
  const atoms::Vec3 scaled = box.fractional(position) * kFractionsPerEdge;
  const auto wrapped = [](double value) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
  };
  return {wrapped(scaled.x), wrapped(scaled.y), wrapped(scaled.z)};
}

struct Offset {
  float x = 0, y = 0, z = 0;

  constexpr float squared() const { return x * x + y * y + z * z; }
};

/// In fractions, and at most half of each edge.
constexpr Offset nearest_difference(const Fractions& from, const Fractions& to) {
  return {static_cast<float>(static_cast<std::int32_t>(to[0] - from[0])),
          static_cast<float>(static_cast<std::int32_t>(to[1] - from[1])),
          static_cast<float>(static_cast<std::int32_t>(to[2] - from[2]))};
}

/// Turns fractions into Å, for pairs within some radius.
struct Metric {
  float xx, yy, zz, xy, xz, yz;
  /// The radius as a share of each width.
  Offset reach;

  constexpr Offset in_A(const Offset& s) const {
    return {s.x * xx + s.y * xy + s.z * xz, s.y * yy + s.z * yz, s.z * zz};
  }
  constexpr Offset between(const Fractions& from, const Fractions& to) const {
    return in_A(nearest_difference(from, to));
  }
  /// Whether more than the nearest image may be within the radius.
  constexpr bool is_thin() const { return reach.x >= 0.5F || reach.y >= 0.5F || reach.z >= 0.5F; }
};

GLASSFORGE_HOST_DEVICE inline Metric metric_of(const atoms::Box& box, double radius_A) {
  const auto each = [](double length) { return static_cast<float>(length / kFractionsPerEdge); };
  const auto share = [&](double width) {
    return static_cast<float>((radius_A + kListMargin_A) / width);
  };
  const atoms::Vec3 widths = box.widths();
  return {each(box.lengths.x),
          each(box.lengths.y),
          each(box.lengths.z),
          each(box.xy),
          each(box.xz),
          each(box.yz),
          {share(widths.x), share(widths.y), share(widths.z)}};
}

/// Calls visit(offset in Å, whether it is the nearest image) for the images of `to` that may be
/// within the metric's radius of `from`.
template <typename Visit>
GLASSFORGE_HOST_DEVICE void for_each_image(const Metric& metric, const Fractions& from,
                                           const Fractions& to, const Visit& visit) {
  constexpr float kEdge = kFractionsPerEdge;
  const Offset s = nearest_difference(from, to);
  const auto first = [](float along, float reach) {
    return static_cast<int>(ceilf(-along / kEdge - reach));
  };
  const auto last = [](float along, float reach) {
    return static_cast<int>(floorf(-along / kEdge + reach));
  };
  const auto shifted = [](float along, int image) {
    return along + kEdge * static_cast<float>(image);
  };
  for (int x = first(s.x, metric.reach.x); x <= last(s.x, metric.reach.x); ++x) {
    for (int y = first(s.y, metric.reach.y); y <= last(s.y, metric.reach.y); ++y) {
      for (int z = first(s.z, metric.reach.z); z <= last(s.z, metric.reach.z); ++z) {
        visit(metric.in_A({shifted(s.x, x), shifted(s.y, y), shifted(s.z, z)}),
              x == 0 && y == 0 && z == 0);
      }
    }
  }
}

/// How neighbour lists are built in one box. Cells are at least a list's radius wide.
struct ListPlan {
  double skin_A;
  Metric metric;
  float radius_squared;
  std::array<std::uint32_t, 3> cells;

  constexpr std::uint32_t cell_count() const { return cells[0] * cells[1] * cells[2]; }
  constexpr std::uint32_t cell_along(std::size_t axis, const Fractions& at) const {
    return static_cast<std::uint32_t>(std::uint64_t{at[axis]} * cells[axis] >> 32);
  }
  constexpr std::uint32_t cell(std::uint32_t x, std::uint32_t y, std::uint32_t z) const {
    return (x * cells[1] + y) * cells[2] + z;
  }
  constexpr std::uint32_t cell_of(const Fractions& at) const {
    return cell(cell_along(0, at), cell_along(1, at), cell_along(2, at));
  }
};

/// A box that is mostly vacuum gets wider cells.
GLASSFORGE_HOST_DEVICE inline ListPlan plan_lists(const atoms::Box& box, double cutoff_A,
                                                  double skin_A, std::uint32_t most_cells) {
  const double radius_A = cutoff_A + skin_A + kListMargin_A;
  const atoms::Vec3 widths = box.widths();
  double side = radius_A;
  const auto along = [&](double width) { return std::max(std::floor(width / side), 1.0); };
  while (along(widths.x) * along(widths.y) * along(widths.z) > most_cells) side *= 1.25;
  return {skin_A,
          metric_of(box, radius_A),
          static_cast<float>(radius_A * radius_A),
          {static_cast<std::uint32_t>(along(widths.x)), static_cast<std::uint32_t>(along(widths.y)),
           static_cast<std::uint32_t>(along(widths.z))}};
}

}  // namespace glassforge::md::cuda
