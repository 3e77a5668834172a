#pragma once

// Symmetric matrices, stored whole. One file instantiates Eigen's solvers, which are slow to
// compile.

#include <cstddef>
#include <vector>

namespace glassforge::learn {

/// Replaces the matrix with its eigenvectors, column by column, and returns the eigenvalues.
std::vector<double> diagonalise(std::vector<double>& matrix, std::size_t size);

/// Solves for each column of `right`. Empty if the matrix is not positive definite.
std::vector<double> solve_positive(std::vector<double> matrix, std::size_t size,
                                   std::vector<double> right);

}  // namespace glassforge::learn
