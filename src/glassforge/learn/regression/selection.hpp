#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "glassforge/learn/regression/linear.hpp"

namespace glassforge::learn {

/// Columns sorted once, so that Spearman's coefficient over any of their rows needs no more
/// sorting.
class SortedColumns {
 public:
  explicit SortedColumns(const Columns& columns);

  /// The ranks of the wanted rows, centred and of length 1; 0 elsewhere. Empty if they are all
  /// equal.
  std::vector<double> unit_ranks(std::size_t column, const std::vector<bool>& wanted) const;
  const Columns& columns() const { return columns_; }

 private:
  const Columns& columns_;
  /// Without the rows whose value is missing.
  std::vector<std::vector<std::size_t>> order_;
};

/// Spearman's coefficient over some rows, each pair of columns by the rows that both have.
class RankCorrelation {
 public:
  RankCorrelation(const SortedColumns& sorted, std::vector<bool> wanted);

  /// kMissing if either is constant.
  double operator()(std::size_t a, std::size_t b);

 private:
  struct Ranked {
    bool has_gaps = false;
    std::vector<double> ranks;
  };
  const Ranked& ranked(std::size_t column);

  const SortedColumns& sorted_;
  std::vector<bool> wanted_;
  std::vector<std::optional<Ranked>> ranked_;
};

struct SelectionRule {
  /// A predictor needs this |rho| with at least one response.
  double least_correlation = 0.5;
  /// Of two predictors with this |rho|, the later column goes.
  double duplicate_correlation = 0.9;
  /// If set, only so many of the strongest stay.
  std::optional<std::size_t> most;
  /// Columns that stay in any case.
  std::vector<std::size_t> keep;
};

struct Verdict {
  enum class Kind { kept, forced, weak, duplicate, surplus };

  std::size_t column = 0;
  Kind kind = Kind::kept;
  /// The largest |rho| with a response.
  double strength = 0;
  std::size_t duplicate_of = 0;

  bool chosen() const { return kind == Kind::kept || kind == Kind::forced; }
};

/// The selection of Amigo et al., doi:10.1038/s41598-023-27644-x. One verdict for each candidate.
std::vector<Verdict> select_predictors(RankCorrelation& correlation,
                                       std::span<const std::size_t> candidates,
                                       std::span<const std::size_t> responses,
                                       const SelectionRule& rule);

}  // namespace glassforge::learn
