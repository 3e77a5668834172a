#include "glassforge/learn/algebra/symmetric.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace glassforge::learn {

std::vector<double> diagonalise(std::vector<double>& matrix, std::size_t size) {
  if (size == 0) return {};
  Eigen::Map<Eigen::MatrixXd> stored(matrix.data(), size, size);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(stored);
  stored = solver.eigenvectors();
  return {solver.eigenvalues().begin(), solver.eigenvalues().end()};
}

std::vector<double> solve_positive(std::vector<double> matrix, std::size_t size,
                                   std::vector<double> right) {
  if (size == 0) return {};
  const Eigen::LLT<Eigen::MatrixXd> factors(Eigen::Map<Eigen::MatrixXd>(matrix.data(), size, size));
  if (factors.info() != Eigen::Success) return {};
  factors.solveInPlace(Eigen::Map<Eigen::MatrixXd>(right.data(), size, right.size() / size));
  return right;
}

}  // namespace glassforge::learn
