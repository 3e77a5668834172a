#pragma once

// Landmarks stand in for many points: each is the mean place of a group of them.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "glassforge/learn/algebra/dense.hpp"
#include "glassforge/learn/archive.hpp"

namespace glassforge::learn {

using Rows = std::vector<std::size_t>;

/// 0 ... count - 1.
Rows all_rows(std::size_t count);

/// The rows of `points` followed by their squared length and a one, so that a single matrix
/// product gives squared distances.
FloatMatrix with_lengths(const FloatMatrix& points);

/// Points in the form of with_lengths(): the rows of `sources`, or else `blends` * `sources`. Many
/// blends of a few sources each are several times quicker to measure than their own rows.
struct Points {
  FloatMatrix sources;
  std::optional<SparseRows> blends;

  std::size_t size() const { return blends ? blends->rows() : sources.rows(); }
};

class Landmarks {
 public:
  Landmarks() = default;
  /// A row a landmark.
  explicit Landmarks(const FloatMatrix& places);
  explicit Landmarks(ArchiveReader& archive);
  void write(ArchiveWriter& archive) const { archive.matrix(columns_); }

  std::size_t size() const { return columns_.columns(); }
  std::size_t dimensions() const { return columns_.rows() - 2; }

  /// From each of the points, which come from with_lengths(), to each landmark.
  void squared_distances(Block<const float> points, FloatMatrix& result) const;

  /// From each of the points to the nearest landmark.
  std::vector<float> nearest_distances(const Points& points) const;

 private:
  FloatMatrix columns_;
};

/// Squared distances from points to landmarks, a few points at a time. Both must outlive it.
class Survey {
 public:
  Survey(const Points& points, const Landmarks& landmarks);

  void squared_distances(std::size_t first, std::size_t count, FloatMatrix& result) const;

 private:
  const Points& points_;
  const Landmarks& landmarks_;
  FloatMatrix of_sources_;
};

/// Groups of nearby points around seeds that are each the farthest from those before (Gonzalez), so
/// that a lone point gets a group of its own and the first groups already span the data.
class Clusters {
 public:
  /// At most `count` groups.
  Clusters(const FloatMatrix& points, std::size_t count);

  /// The mean in `values`, which has a row a point, of each group that holds some of `rows`.
  FloatMatrix centres(const FloatMatrix& values, std::span<const std::size_t> rows) const;

 private:
  Rows group_;
  std::size_t count_ = 0;
};

}  // namespace glassforge::learn
