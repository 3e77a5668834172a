#include "glassforge/learn/landmarks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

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
  for (std::size_t seed = 0; count_ < count && gap[seed] > 1e-5F; ++count_) {
    all.squared_distances(queries.block().part(seed, 0, 1, queries.columns()), distances);
    distances(0, seed) = 0;
    const float* distance = distances.row(0).data();
    for (std::size_t i = 0; i < gap.size(); ++i) {
      if (distance[i] >= gap[i]) continue;
      gap[i] = distance[i];
      group_[i] = count_;
    }
    seed = std::find(gap.begin(), gap.end(), largest(gap)) - gap.begin();
  }
}

FloatMatrix Clusters::centres(const FloatMatrix& values, std::span<const std::size_t> rows) const {
  FloatMatrix sums(count_, values.columns());
  std::vector<float> members(count_);
  for (const std::size_t row : rows) {
    add_scaled(sums.row(group_[row]), values.row(row), 1);
    ++members[group_[row]];
  }
  Rows kept;
  for (std::size_t group = 0; group < members.size(); ++group) {
    if (members[group] > 0) kept.push_back(group);
  }
  FloatMatrix result = select_rows(sums, kept);
  for (std::size_t i = 0; i < kept.size(); ++i) scale_each(result.row(i), 1 / members[kept[i]]);
  return result;
}

Rows all_rows(std::size_t count) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace glassforge::learn
