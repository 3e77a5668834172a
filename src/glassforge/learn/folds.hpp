#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace glassforge::learn {

/// The fold of each row, at random. Folds differ in size by at most one.
std::vector<int> random_folds(std::size_t rows, int folds, std::uint64_t seed);

/// The fold of each row, with the rows of a group together and folds as even as the groups allow.
/// The order of the rows does not matter. With fewer groups than folds, some folds are empty.
std::vector<int> group_folds(std::span<const std::string> group_of_row, int folds,
                             std::uint64_t seed);

/// At most so many of the rows, from first to last.
std::vector<std::size_t> evenly_spaced(std::size_t rows, std::size_t most);

struct Split {
  std::vector<std::size_t> train;
  std::vector<std::size_t> test;
};

Split split_at(std::span<const int> fold_of_row, int test_fold);

template <typename Value>
std::vector<Value> take(const std::vector<Value>& values, std::span<const std::size_t> rows) {
  std::vector<Value> taken;
  taken.reserve(rows.size());
  for (const std::size_t row : rows) taken.push_back(values[row]);
  return taken;
}

}  // namespace glassforge::learn
