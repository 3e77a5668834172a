#include "glassforge/learn/folds.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "glassforge/core/random.hpp"

namespace glassforge::learn {

std::vector<int> random_folds(std::size_t rows, int folds, std::uint64_t seed) {
  std::vector<int> fold_of_row(rows);
  for (std::size_t row = 0; row < rows; ++row) fold_of_row[row] = static_cast<int>(row % folds);
  Random(seed, "random folds").shuffle(fold_of_row);
  return fold_of_row;
}

std::vector<int> group_folds(std::span<const std::string> group_of_row, int folds,
                             std::uint64_t seed) {
  std::map<std::string_view, std::vector<std::size_t>> rows_of_group;
  for (std::size_t row = 0; row < group_of_row.size(); ++row)
    rows_of_group[group_of_row[row]].push_back(row);
  std::vector<std::vector<std::size_t>> groups;
  groups.reserve(rows_of_group.size());
  for (auto& [group, rows] : rows_of_group) groups.push_back(std::move(rows));
  Random(seed, "group folds").shuffle(groups);
  // Large groups go first, so that the small ones can even the folds out.
  const std::size_t large = group_of_row.size() / (10 * static_cast<std::size_t>(folds));
  std::stable_partition(groups.begin(), groups.end(),
                        [&](const auto& rows) { return rows.size() > large + 1; });

  std::vector<std::size_t> sizes(folds);
  std::vector<int> fold_of_row(group_of_row.size());
  for (const auto& rows : groups) {
    const auto smallest = std::min_element(sizes.begin(), sizes.end());
    *smallest += rows.size();
    for (const std::size_t row : rows)
      fold_of_row[row] = static_cast<int>(smallest - sizes.begin());
  }
  return fold_of_row;
}

std::vector<std::size_t> evenly_spaced(std::size_t rows, std::size_t most) {
  std::vector<std::size_t> picked(std::min(rows, most));
  for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = i * rows / picked.size();
  return picked;
}

Split split_at(std::span<const int> fold_of_row, int test_fold) {
  Split split;
  for (std::size_t row = 0; row < fold_of_row.size(); ++row) {
    (fold_of_row[row] == test_fold ? split.test : split.train).push_back(row);
  }
  return split;
}

}  // namespace glassforge::learn
