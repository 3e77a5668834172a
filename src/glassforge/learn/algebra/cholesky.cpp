#include "glassforge/learn/algebra/cholesky.hpp"

#include <algorithm>
#include <cmath>

namespace glassforge::learn {
namespace {

constexpr std::size_t kBand = 48;
constexpr std::size_t kColumnPanel = 64;

}  // namespace

// Cholesky's elimination, a band of rows at a time, applied to the identity as well.
FloatMatrix inverse_root(FloatMatrix symmetric) {
  const std::size_t size = symmetric.rows();
  FloatMatrix inverse(size, size);
  std::vector<float> least_pivot(size);
  for (std::size_t i = 0; i < size; ++i) {
    inverse(i, i) = 1;
    least_pivot[i] = 1e-6F * symmetric(i, i);
  }
  const Block<float> upper = symmetric.block();
  const Block<float> lower = inverse.block();

  for (std::size_t band = 0; band < size; band += kBand) {
    const std::size_t end = std::min(band + kBand, size);
    const auto eliminate = [&](std::size_t from, std::size_t row, std::size_t height) {
      const std::size_t depth = row - from;
      const Block<const float> factors = upper.part(from, row, depth, height).transposed();
      multiply(factors, upper.part(from, band, depth, size - band),
               upper.part(row, band, height, size - band), Update::subtract);
      multiply(factors, lower.part(from, 0, depth, end), lower.part(row, 0, height, end),
               Update::subtract);
    };
    eliminate(0, band, end - band);
    for (std::size_t row = band; row < end; ++row) {
      eliminate(band, row, 1);
      const float pivot = upper(row, row);
      const float scale = pivot > least_pivot[row] ? 1 / std::sqrt(pivot) : 0;
      std::fill(&upper(row, band), &upper(row, row), 0.0F);
      scale_each(symmetric.row(row).subspan(row), scale);
      scale_each(inverse.row(row).first(row + 1), scale);
    }
  }
  transpose(lower, symmetric);
  return symmetric;
}

FloatMatrix gram(Block<const float> factor) {
  // Slabs of rows stay in the cache while every panel of columns uses them.
  constexpr std::size_t kSlab = 128;
  const std::size_t size = factor.columns;
  FloatMatrix result(size, size);
  for (std::size_t row = 0; row < factor.rows; row += kSlab) {
    const std::size_t depth = std::min(kSlab, factor.rows - row);
    for (std::size_t column = 0; column < size; column += kColumnPanel) {
      const std::size_t end = std::min(column + kColumnPanel, size);
      multiply(factor.part(row, 0, depth, end).transposed(),
               factor.part(row, column, depth, end - column),
               result.block().part(0, column, end, end - column), Update::add);
    }
  }
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) result(i, j) = result(j, i);
  }
  return result;
}

void multiply_upper(Block<const float> left, const FloatMatrix& upper, Block<float> result) {
  constexpr std::size_t kSlab = 96;
  for (std::size_t row = 0; row < left.rows; row += kSlab) {
    const std::size_t height = std::min(kSlab, left.rows - row);
    for (std::size_t column = 0; column < upper.columns(); column += kColumnPanel) {
      const std::size_t end = std::min(column + kColumnPanel, upper.columns());
      multiply(left.part(row, 0, height, end), upper.block().part(0, column, end, end - column),
               result.part(row, column, height, end - column));
    }
  }
}

}  // namespace glassforge::learn
