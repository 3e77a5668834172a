#pragma once

// Symmetric and triangular matrices, on the vector kernels of dense.hpp.

#include "glassforge/learn/algebra/dense.hpp"

namespace glassforge::learn {

/// The upper triangular V for which V V' is the inverse of a symmetric matrix. A direction that
/// rounding cannot tell from earlier ones is dropped: its column is zero.
FloatMatrix inverse_root(FloatMatrix symmetric);

/// factor' * factor.
FloatMatrix gram(Block<const float> factor);

/// result = left * upper, skipping the zeros below the diagonal.
void multiply_upper(Block<const float> left, const FloatMatrix& upper, Block<float> result);

}  // namespace glassforge::learn
