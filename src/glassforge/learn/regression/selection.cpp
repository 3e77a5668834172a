#include "glassforge/learn/regression/selection.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/core/table.hpp"
#include "glassforge/learn/algebra/vectors.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::learn {

SortedColumns::SortedColumns(const Columns& columns) : columns_(columns) {
  for (const std::vector<double>& values : columns) order_.push_back(rising_order(values));
}

std::vector<double> SortedColumns::unit_ranks(std::size_t column,
                                              const std::vector<bool>& wanted) const {
  std::vector<std::size_t> order = order_[column];
  std::erase_if(order, [&](std::size_t row) { return !wanted[row]; });
  std::vector<double> rank = ranks_in_order(columns_[column], order);
  for (const std::size_t row : order) rank[row] -= 0.5 * (order.size() + 1);
  const double length = std::sqrt(dot_product(rank, rank));
  if (length == 0) return {};
  for (double& value : rank) value /= length;
  return rank;
}

RankCorrelation::RankCorrelation(const SortedColumns& sorted, std::vector<bool> wanted)
    : sorted_(sorted), wanted_(std::move(wanted)), ranked_(sorted.columns().size()) {}

const RankCorrelation::Ranked& RankCorrelation::ranked(std::size_t column) {
  std::optional<Ranked>& known = ranked_[column];
  if (known) return *known;
  Ranked& made = known.emplace(Ranked{.ranks = sorted_.unit_ranks(column, wanted_)});
  for (std::size_t row = 0; row < wanted_.size(); ++row)
    made.has_gaps |= wanted_[row] && std::isnan(sorted_.columns()[column][row]);
  return made;
}

double RankCorrelation::operator()(std::size_t a, std::size_t b) {
  const auto correlate = [](const std::vector<double>& x, const std::vector<double>& y) {
    return x.empty() || y.empty() ? kMissing : std::clamp(dot_product(x, y), -1.0, 1.0);
  };
  if (!ranked(a).has_gaps && !ranked(b).has_gaps)
    return correlate(ranked(a).ranks, ranked(b).ranks);
  std::vector<bool> both = wanted_;
  for (std::size_t row = 0; row < both.size(); ++row) {
    if (std::isnan(sorted_.columns()[a][row] + sorted_.columns()[b][row])) both[row] = false;
  }
  return correlate(sorted_.unit_ranks(a, both), sorted_.unit_ranks(b, both));
}

std::vector<Verdict> select_predictors(RankCorrelation& correlation,
                                       std::span<const std::size_t> candidates,
                                       std::span<const std::size_t> responses,
                                       const SelectionRule& rule) {
  using enum Verdict::Kind;
  std::vector<Verdict> verdicts;
  std::vector<std::size_t> standing = rule.keep;
  for (const std::size_t column : candidates) {
    Verdict& verdict = verdicts.emplace_back(Verdict{.column = column});
    for (const std::size_t response : responses)
      verdict.strength = std::fmax(verdict.strength, std::abs(correlation(column, response)));
    if (std::find(rule.keep.begin(), rule.keep.end(), column) != rule.keep.end()) {
      verdict.kind = forced;
    } else if (verdict.strength < rule.least_correlation) {
      verdict.kind = weak;
    }
  }
  // When only the strongest few may stay, they also win among duplicates.
  std::vector<Verdict*> queue;
  for (Verdict& verdict : verdicts) {
    if (verdict.kind == kept) queue.push_back(&verdict);
  }
  if (rule.most)
    std::stable_sort(queue.begin(), queue.end(),
                     [](const Verdict* a, const Verdict* b) { return a->strength > b->strength; });
  for (Verdict* verdict : queue) {
    if (rule.most && standing.size() >= *rule.most) {
      verdict->kind = surplus;
      continue;
    }
    const auto twin = std::find_if(standing.begin(), standing.end(), [&](std::size_t other) {
      return std::abs(correlation(verdict->column, other)) >= rule.duplicate_correlation;
    });
    if (twin == standing.end()) {
      standing.push_back(verdict->column);
    } else {
      verdict->kind = duplicate;
      verdict->duplicate_of = *twin;
    }
  }
  return verdicts;
}

}  // namespace glassforge::learn
