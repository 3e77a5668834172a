#include "glassforge/learn/landmarks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace glassforge::learn {

FloatMatrix with_lengths(const FloatMatrix& points) {
  const std::size_t dimensions = points.columns();
  FloatMatrix result(points.rows(), dimensions + 2);
  for (std::size_t i = 0; i < points.rows(); ++i) {
    std::copy_n(points.row(i).data(), dimensions, result.row(i).data());
    result(i, dimensions) = dot(points.row(i), points.row(i));
    result(i, dimensions + 1) = 1;
  }
  return result;
}

Landmarks::Landmarks(const FloatMatrix& places) : columns_(places.columns() + 2, places.rows()) {
  for (std::size_t i = 0; i < places.rows(); ++i) {
    for (std::size_t j = 0; j < places.columns(); ++j) columns_(j, i) = -2 * places(i, j);
    columns_(places.columns(), i) = 1;
    columns_(places.columns() + 1, i) = dot(places.row(i), places.row(i));
  }
}

Landmarks::Landmarks(ArchiveReader& archive) : columns_(archive.matrix()) {
  archive.expect(columns_.rows() > 2 && columns_.columns() > 0);
}

void Landmarks::squared_distances(Block<const float> points, FloatMatrix& result) const {
  result.reshape(points.rows, size());
  multiply(points, columns_.block(), result.block());
}

std::vector<float> Landmarks::nearest_distances(const FloatMatrix& points) const {
  constexpr std::size_t kHeight = 96;
  constexpr std::size_t kWidth = 512;
  thread_local FloatMatrix negated;
  std::vector<float> result(points.rows(), std::numeric_limits<float>::max());
  for (std::size_t row = 0; row < points.rows(); row += kHeight) {
    const std::size_t height = std::min(kHeight, points.rows() - row);
    for (std::size_t first = 0; first < size(); first += kWidth) {
      const std::size_t width = std::min(kWidth, size() - first);
      negated.reshape(height, width);
      std::fill(negated.storage().begin(), negated.storage().end(), 0.0F);
      multiply(points.block().part(row, 0, height, points.columns()),
               columns_.block().part(0, first, columns_.rows(), width), negated.block(),
               Update::subtract);
      for (std::size_t i = 0; i < height; ++i) {
        result[row + i] = std::min(result[row + i], -largest(negated.row(i)));
      }
    }
  }
  for (float& value : result) value = std::sqrt(std::max(value, 0.0F));
  return result;
}

Clusters::Clusters(const FloatMatrix& points, std::size_t count) : group_(points.rows()) {
  const Landmarks all(points);
  const FloatMatrix queries = with_lengths(points);
  std::vector<float> gap(points.rows(), std::numeric_limits<float>::max());
  FloatMatrix distances;
  for (std::size_t seed = 0; neighbour_.size() < count && gap[seed] > 1e-5F;) {
    const std::size_t group = neighbour_.size();
    neighbour_.push_back(group_[seed]);
    all.squared_distances(queries.block().part(seed, 0, 1, queries.columns()), distances);
    distances(0, seed) = 0;
    const float* distance = distances.row(0).data();
    for (std::size_t i = 0; i < gap.size(); ++i) {
      if (distance[i] >= gap[i]) continue;
      gap[i] = distance[i];
      group_[i] = group;
    }
    seed = std::find(gap.begin(), gap.end(), largest(gap)) - gap.begin();
  }
  if (neighbour_.size() > 1) neighbour_[0] = neighbour_.size() - 1;
}

FloatMatrix Clusters::centres(const FloatMatrix& values, std::span<const std::size_t> rows) const {
  constexpr float kPull = 0.03F;
  FloatMatrix sums(neighbour_.size(), values.columns());
  std::vector<float> members(neighbour_.size());
  for (const std::size_t row : rows) {
    add_scaled(sums.row(group_[row]), values.row(row), 1);
    ++members[group_[row]];
  }
  Rows kept;
  for (std::size_t group = 0; group < members.size(); ++group) {
    if (members[group] > 0) kept.push_back(group);
  }
  FloatMatrix result(kept.size(), values.columns());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const std::size_t own = kept[i];
    const std::size_t other = members[neighbour_[own]] > 0 ? neighbour_[own] : own;
    add_scaled(result.row(i), sums.row(own), (1 - kPull) / members[own]);
    add_scaled(result.row(i), sums.row(other), kPull / members[other]);
  }
  return result;
}

}  // namespace glassforge::learn
