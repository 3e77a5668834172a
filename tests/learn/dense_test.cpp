#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

#include "glassforge/core/random.hpp"
#include "glassforge/learn/algebra/cholesky.hpp"
#include "glassforge/learn/archive.hpp"
#include "support/files.hpp"

namespace glassforge::learn {
namespace {

FloatMatrix uniform_matrix(std::size_t rows, std::size_t columns, Random& random) {
  FloatMatrix matrix(rows, columns);
  for (std::size_t i = 0; i < rows; ++i) {
    for (float& value : matrix.row(i)) value = static_cast<float>(random.uniform(-1, 1));
  }
  return matrix;
}

double plain_product(Block<const float> left, Block<const float> right, std::size_t i,
                     std::size_t j) {
  double sum = 0;
  for (std::size_t k = 0; k < left.columns; ++k) sum += double{left(i, k)} * right(k, j);
  return sum;
}

RC_GTEST_PROP(Dense, MultipliesAnyShapeAsThePlainLoopDoes, (std::uint64_t seed)) {
  Random random(seed, "shapes");
  const std::size_t depth = random.below(200);
  const FloatMatrix left = uniform_matrix(depth, 1 + random.below(15), random);
  const FloatMatrix right = uniform_matrix(depth, 1 + random.below(120), random);
  const FloatMatrix before = uniform_matrix(left.columns(), right.columns(), random);
  const auto update = static_cast<Update>(random.below(3));
  FloatMatrix result = before;
  multiply(left.block().transposed(), right.block(), result.block(), update);
  for (std::size_t i = 0; i < result.rows(); ++i) {
    for (std::size_t j = 0; j < result.columns(); j += 1 + random.below(5)) {
      const double product = plain_product(left.block().transposed(), right.block(), i, j);
      const double expected = (update == Update::assign ? 0 : before(i, j)) +
                              (update == Update::subtract ? -product : product);
      RC_ASSERT(std::abs(result(i, j) - expected) < 1e-4);
    }
  }
}

RC_GTEST_PROP(Dense, MultipliesSparseRowsAsThePlainLoopDoes, (std::uint64_t seed)) {
  Random random(seed, "sparse shapes");
  const FloatMatrix right = uniform_matrix(1 + random.below(20), 1 + random.below(300), random);
  FloatMatrix left(2 + random.below(5), right.rows());
  SparseRows sparse;
  for (std::size_t i = 0; i < left.rows(); ++i) {
    for (std::size_t entries = random.below(5); entries > 0; --entries) {
      const auto column = static_cast<std::uint32_t>(random.below(left.columns()));
      sparse.entries.push_back({column, static_cast<float>(random.uniform(-1, 1))});
      left(i, column) += sparse.entries.back().value;
    }
    sparse.end_row();
  }
  FloatMatrix result = uniform_matrix(left.rows() - 1, right.columns(), random);
  multiply(sparse, 1, right.block(), result.block());
  for (std::size_t i = 0; i < result.rows(); ++i) {
    for (std::size_t j = 0; j < result.columns(); ++j) {
      RC_ASSERT(std::abs(result(i, j) - plain_product(left.block(), right.block(), i + 1, j)) <
                1e-5);
    }
    RC_ASSERT(smallest(result.row(i)) ==
              *std::min_element(result.row(i).begin(), result.row(i).end()));
  }
}

TEST(Dense, FunctionsMatchTheirFormulas) {
  FloatMatrix points(1, 41);
  for (std::size_t j = 0; j < points.columns(); ++j) points(0, j) = 0.5F * j - 10;
  FloatMatrix sigmoid = points;
  FloatMatrix rectified = points;
  FloatMatrix matern = points;
  FloatMatrix slopes;
  apply_sigmoid(sigmoid);
  apply_soft_rectifier(rectified, &slopes);
  apply_matern(matern, 3, 0, true);
  const auto rectifier = [](double x) { return x * (1 + x / std::sqrt(1 + x * x)) / 2; };
  for (std::size_t j = 0; j < points.columns(); ++j) {
    const double x = points(0, j);
    const double r = std::sqrt(3 * std::max(x, 0.0));
    EXPECT_NEAR(sigmoid(0, j), 1 / (1 + std::exp(-x)), 1e-6);
    EXPECT_NEAR(rectified(0, j), rectifier(x), 2e-4);
    EXPECT_NEAR(slopes(0, j), (rectifier(x + 1e-5) - rectifier(x - 1e-5)) / 2e-5, 1e-4);
    EXPECT_NEAR(matern(0, j), (1 + r) * std::exp(-r), 1e-4);
  }
  EXPECT_EQ(largest(points.row(0).first(19)), -1);
}

TEST(Cholesky, TheRootWhitensItsMatrix) {
  Random random(1, "cholesky");
  for (const std::size_t size : {1, 7, 48, 113}) {
    const FloatMatrix factor = uniform_matrix(3 * size + 5, size, random);
    const FloatMatrix root = inverse_root(gram(factor.block()));
    FloatMatrix white(factor.rows(), size);
    multiply_upper(factor.block(), root, white.block());
    for (std::size_t i = 0; i < size; i += 3) {
      for (std::size_t j = 0; j < size; ++j) {
        ASSERT_NEAR(plain_product(white.block().transposed(), white.block(), i, j), i == j, 1e-4);
      }
    }
  }
}

TEST(Cholesky, DropsARepeatedDirection) {
  FloatMatrix ones(2, 2);
  ones(0, 0) = ones(0, 1) = ones(1, 0) = ones(1, 1) = 4;
  const FloatMatrix root = inverse_root(ones);
  EXPECT_EQ(root(0, 0), 0.5F);
  EXPECT_EQ(root(0, 1), 0);
  EXPECT_EQ(root(1, 1), 0);
}

TEST(Archive, RefusesAHugeMatrixWithoutAllocatingIt) {
  ArchiveWriter writer;
  writer.count(std::uint64_t{1} << 40);
  writer.count(std::uint64_t{1} << 40);
  EXPECT_REFUSED(ArchiveReader(writer.bytes(), "a.model").matrix(), "a.model");
}

}  // namespace
}  // namespace glassforge::learn
