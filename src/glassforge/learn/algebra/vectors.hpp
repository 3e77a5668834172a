#pragma once

#include <cstddef>
#include <span>

namespace glassforge::learn {

inline double dot_product(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

inline void add_multiple(std::span<double> sum, double factor, std::span<const double> values) {
#pragma omp simd
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * values[i];
}

/// Of a matrix that is stored column by column.
inline std::span<const double> matrix_column(std::span<const double> matrix, std::size_t rows,
                                             std::size_t column) {
  return matrix.subspan(column * rows, rows);
}

}  // namespace glassforge::learn
