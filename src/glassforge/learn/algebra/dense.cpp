#include "glassforge/learn/algebra/dense.hpp"

#include <algorithm>

namespace glassforge::learn {

FloatMatrix select_rows(const FloatMatrix& matrix, std::span<const std::size_t> rows) {
  FloatMatrix result(rows.size(), matrix.columns());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::copy_n(matrix.row(rows[i]).data(), matrix.columns(), result.row(i).data());
  }
  return result;
}

std::vector<float> values_at(std::span<const float> values, std::span<const std::size_t> rows) {
  std::vector<float> result;
  result.reserve(rows.size());
  for (const std::size_t row : rows) result.push_back(values[row]);
  return result;
}

void affine(Block<const float> inputs, const FloatMatrix& weights, const FloatMatrix& bias,
            FloatMatrix& result) {
  result.reshape(inputs.rows, weights.columns());
  for (std::size_t i = 0; i < inputs.rows; ++i) {
    std::copy_n(bias.storage().data(), bias.stride(), result.row(i).data());
  }
  multiply(inputs, weights.block().part(0, 0, inputs.columns, weights.columns()), result.block(),
           Update::add);
}

void transpose(Block<const float> matrix, FloatMatrix& result) {
  result.reshape(matrix.columns, matrix.rows);
  for (std::size_t first = 0; first < matrix.rows; first += kRowPadding) {
    const std::size_t count = std::min(kRowPadding, matrix.rows - first);
    for (std::size_t column = 0; column < matrix.columns; ++column) {
      float* target = &result(column, first);
      const float* source = &matrix(first, column);
      for (std::size_t i = 0; i < count; ++i) target[i] = source[i * matrix.row_step];
    }
  }
}

}  // namespace glassforge::learn
