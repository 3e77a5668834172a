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

std::vector<float> Landmarks::nearest_distances(const Points& points) const {
  constexpr std::size_t kAtOnce = 48;
  const Survey survey(points, *this);
  FloatMatrix squares;
  std::vector<float> result(points.size());
  for (std::size_t first = 0; first < result.size(); first += kAtOnce) {
    survey.squared_distances(first, std::min(kAtOnce, result.size() - first), squares);
    for (std::size_t i = 0; i < squares.rows(); ++i) {
      result[first + i] = std::sqrt(std::max(smallest(squares.row(i)), 0.0F));
    }
  }
  return result;
}

Survey::Survey(const Points& points, const Landmarks& landmarks)
    : points_(points), landmarks_(landmarks) {
  if (points.blends) landmarks.squared_distances(points.sources.block(), of_sources_);
}

void Survey::squared_distances(std::size_t first, std::size_t count, FloatMatrix& result) const {
  if (points_.blends) {
    result.reshape(count, landmarks_.size());
    multiply(*points_.blends, first, of_sources_.block(), result.block());
  } else {
    const Block<const float> rows = points_.sources.block();
    landmarks_.squared_distances(rows.part(first, 0, count, rows.columns), result);
  }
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
