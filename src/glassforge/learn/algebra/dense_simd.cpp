#include <algorithm>
#include <cassert>

#include "glassforge/learn/algebra/dense.hpp"
#include "glassforge/learn/algebra/targets.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "glassforge/learn/algebra/dense_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace glassforge::learn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kRowPadding>;
using Vector = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);

// A tile of sums fills three quarters of the registers.
constexpr std::size_t kTileRows = 6;
constexpr std::size_t kTileVectors = kLanes == 16 ? 4 : 2;
// A panel of the right factor stays in the first-level cache.
constexpr std::size_t kPanelDepth = 128;

template <std::size_t kRows, std::size_t kVectors>
HWY_INLINE void multiply_tile(const Block<const float>& left, const float* left_at,
                              const float* right, std::size_t right_step, float* result,
                              std::size_t result_step, Update update) {
  Vector sums[kRows * kVectors];
#pragma GCC unroll 24
  for (Vector& sum : sums) sum = hn::Zero(kTag);
  for (std::size_t k = 0; k < left.columns; ++k, right += right_step, left_at += left.column_step) {
#pragma GCC unroll 6
    for (std::size_t i = 0; i < kRows; ++i) {
      const Vector factor = hn::Set(kTag, left_at[i * left.row_step]);
#pragma GCC unroll 4
      for (std::size_t j = 0; j < kVectors; ++j) {
        Vector& sum = sums[i * kVectors + j];
        sum = hn::MulAdd(factor, hn::LoadU(kTag, right + j * kLanes), sum);
      }
    }
  }
  const Vector sign = hn::Set(kTag, update == Update::subtract ? -1.0F : 1.0F);
#pragma GCC unroll 24
  for (std::size_t at = 0; at < kRows * kVectors; ++at) {
    float* target = result + at / kVectors * result_step + at % kVectors * kLanes;
    const Vector before = update == Update::assign ? hn::Zero(kTag) : hn::LoadU(kTag, target);
    hn::StoreU(hn::MulAdd(sums[at], sign, before), kTag, target);
  }
}

template <std::size_t kVectors>
HWY_NOINLINE void multiply_panel(Block<const float> left, const float* right,
                                 std::size_t right_step, float* result, std::size_t result_step,
                                 Update update) {
  std::size_t row = 0;
  for (; row + kTileRows <= left.rows; row += kTileRows) {
    multiply_tile<kTileRows, kVectors>(left, &left(row, 0), right, right_step,
                                       result + row * result_step, result_step, update);
  }
  for (; row < left.rows; ++row) {
    multiply_tile<1, kVectors>(left, &left(row, 0), right, right_step, result + row * result_step,
                               result_step, update);
  }
}

void multiply_blocks(Block<const float> left, Block<const float> right, Block<float> result,
                     Update update) {
  // Empty factors have no memory to point into.
  if (left.columns == 0 && update == Update::assign) {
    for (std::size_t row = 0; row < result.rows && result.columns > 0; ++row) {
      std::fill_n(&result(row, 0), result.columns, 0.0F);
    }
  }
  for (std::size_t k = 0; k < left.columns; k += kPanelDepth) {
    const auto slab = left.part(0, k, left.rows, std::min(kPanelDepth, left.columns - k));
    for (std::size_t column = 0; column < right.columns;) {
      const std::size_t left_over = (right.columns - column + kLanes - 1) / kLanes;
      const std::size_t vectors =
          left_over >= kTileVectors ? kTileVectors : std::min<std::size_t>(left_over, 2);
      const auto panel = vectors == kTileVectors ? multiply_panel<kTileVectors>
                         : vectors == 2          ? multiply_panel<2>
                                                 : multiply_panel<1>;
      panel(slab, &right(k, column), right.row_step, &result(0, column), result.row_step, update);
      column += vectors * kLanes;
    }
    if (update == Update::assign) update = Update::add;
  }
}

template <std::size_t kVectors>
HWY_NOINLINE void multiply_sparse_panel(const SparseRows& left, std::size_t first_row,
                                        Block<const float> right, Block<float> result) {
  for (std::size_t row = 0; row < result.rows; ++row) {
    Vector sums[kVectors];
#pragma GCC unroll 8
    for (Vector& sum : sums) sum = hn::Zero(kTag);
    for (std::size_t k = left.starts[first_row + row]; k < left.starts[first_row + row + 1]; ++k) {
      const Vector factor = hn::Set(kTag, left.entries[k].value);
      const float* source = right.data + left.entries[k].column * right.row_step;
#pragma GCC unroll 8
      for (std::size_t j = 0; j < kVectors; ++j) {
        sums[j] = hn::MulAdd(factor, hn::LoadU(kTag, source + j * kLanes), sums[j]);
      }
    }
    float* target = result.data + row * result.row_step;
#pragma GCC unroll 8
    for (std::size_t j = 0; j < kVectors; ++j) hn::StoreU(sums[j], kTag, target + j * kLanes);
  }
}

void multiply_sparse(const SparseRows& left, std::size_t first_row, Block<const float> right,
                     Block<float> result) {
  for (std::size_t column = 0; column < right.columns;) {
    const bool wide = column + 8 * kLanes <= padded(right.columns);
    const std::size_t width = wide ? 8 * kLanes : kLanes;
    (wide ? multiply_sparse_panel<8>
          : multiply_sparse_panel<1>)(left, first_row, right.part(0, column, right.rows, width),
                                      result.part(0, column, result.rows, width));
    column += width;
  }
}

// An estimate and one step of Newton's method: several times quicker than a root and a division.
HWY_INLINE Vector reciprocal_root(Vector value) {
  const Vector guess = hn::ApproximateReciprocalSqrt(value);
  const Vector half = hn::Mul(hn::Mul(value, guess), hn::Set(kTag, 0.5F));
  return hn::Mul(guess, hn::NegMulAdd(half, guess, hn::Set(kTag, 1.5F)));
}

// Held above the subnormal numbers, which are slow to work with.
HWY_INLINE Vector decay(Vector value) {
  return hn::Exp(kTag, hn::Neg(hn::Min(value, hn::Set(kTag, 30.0F))));
}

void sigmoid_of(std::span<float> values) {
  const Vector one = hn::Set(kTag, 1.0F);
  for (std::size_t i = 0; i < values.size(); i += kLanes) {
    const Vector x = hn::Max(hn::Load(kTag, &values[i]), hn::Set(kTag, -30.0F));
    hn::Store(hn::Div(one, hn::Add(one, decay(x))), kTag, &values[i]);
  }
}

void soft_rectifier_of(std::span<float> values, float* slopes) {
  const Vector half = hn::Set(kTag, 0.5F);
  for (std::size_t i = 0; i < values.size(); i += kLanes) {
    const Vector x = hn::Load(kTag, &values[i]);
    const Vector root = reciprocal_root(hn::MulAdd(x, x, hn::Set(kTag, 1.0F)));
    const Vector swing = hn::Mul(hn::Mul(half, x), root);
    const Vector gate = hn::Add(half, swing);
    hn::Store(hn::Mul(x, gate), kTag, &values[i]);
    if (slopes) hn::Store(hn::MulAdd(swing, hn::Mul(root, root), gate), kTag, slopes + i);
  }
}

void products_of(std::span<float> values, const float* factors) {
  for (std::size_t i = 0; i < values.size(); i += kLanes) {
    hn::Store(hn::Mul(hn::Load(kTag, &values[i]), hn::Load(kTag, factors + i)), kTag, &values[i]);
  }
}

void adam_of(std::span<float> weights, const float* gradient, float* mean, float* square,
             AdamStep step) {
  // Keeps the moments of an input that is always zero away from the subnormal numbers.
  const Vector tiny = hn::Set(kTag, 1e-15F);
  for (std::size_t i = 0; i < weights.size(); i += kLanes) {
    const Vector slope = hn::Add(hn::Load(kTag, gradient + i), tiny);
    const Vector first = hn::MulAdd(hn::Set(kTag, AdamStep::kMomentum),
                                    hn::Sub(hn::Load(kTag, mean + i), slope), slope);
    const Vector power = hn::Mul(slope, slope);
    const Vector second = hn::MulAdd(hn::Set(kTag, AdamStep::kSmoothing),
                                     hn::Sub(hn::Load(kTag, square + i), power), power);
    const Vector move = hn::Mul(first, reciprocal_root(hn::Add(second, hn::Set(kTag, 1e-12F))));
    const Vector shrunk = hn::Mul(hn::Load(kTag, &weights[i]), hn::Set(kTag, step.shrink));
    hn::Store(first, kTag, mean + i);
    hn::Store(second, kTag, square + i);
    hn::Store(hn::NegMulAdd(hn::Set(kTag, step.rate), move, shrunk), kTag, &weights[i]);
  }
}

void matern_of(std::span<float> values, float scale, float floor, bool smooth) {
  const Vector least = hn::Set(kTag, std::max(floor, 1e-12F));
  const Vector slope = hn::Set(kTag, smooth ? 1.0F : 0.0F);
  for (std::size_t i = 0; i < values.size(); i += kLanes) {
    const Vector square =
        hn::MulAdd(hn::ZeroIfNegative(hn::Load(kTag, &values[i])), hn::Set(kTag, scale), least);
    const Vector distance = hn::Mul(square, reciprocal_root(square));
    const Vector tail = decay(distance);
    hn::Store(hn::MulAdd(hn::Mul(slope, distance), tail, tail), kTag, &values[i]);
  }
}

// The largest of sign * row.
float maximum_of(std::span<const float> row, float sign) {
  const Vector factor = hn::Set(kTag, sign);
  // Two chains, since each step waits for the last.
  Vector even = hn::Set(kTag, sign * row[0]);
  Vector odd = even;
  std::size_t i = 0;
  for (; i + 2 * kLanes <= row.size(); i += 2 * kLanes) {
    even = hn::Max(even, hn::Mul(factor, hn::LoadU(kTag, &row[i])));
    odd = hn::Max(odd, hn::Mul(factor, hn::LoadU(kTag, &row[i + kLanes])));
  }
  float result = hn::GetLane(hn::MaxOfLanes(kTag, hn::Max(even, odd)));
  for (; i < row.size(); ++i) result = std::max(result, sign * row[i]);
  return result;
}

float dot_of(std::span<const float> first, const float* second) {
  Vector sum = hn::Zero(kTag);
  std::size_t i = 0;
  for (; i + kLanes <= first.size(); i += kLanes) {
    sum = hn::MulAdd(hn::LoadU(kTag, &first[i]), hn::LoadU(kTag, second + i), sum);
  }
  float result = hn::GetLane(hn::SumOfLanes(kTag, sum));
  for (; i < first.size(); ++i) result += first[i] * second[i];
  return result;
}

void blend_of(std::span<float> values, const float* first, float first_factor, const float* second,
              float second_factor) {
  std::size_t i = 0;
  for (; i + kLanes <= values.size(); i += kLanes) {
    const Vector part = hn::Mul(hn::LoadU(kTag, first + i), hn::Set(kTag, first_factor));
    hn::StoreU(hn::MulAdd(hn::LoadU(kTag, second + i), hn::Set(kTag, second_factor), part), kTag,
               &values[i]);
  }
  for (; i < values.size(); ++i) values[i] = first_factor * first[i] + second_factor * second[i];
}

}  // namespace glassforge::learn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glassforge::learn {

HWY_EXPORT(multiply_blocks);
HWY_EXPORT(multiply_sparse);
HWY_EXPORT(sigmoid_of);
HWY_EXPORT(soft_rectifier_of);
HWY_EXPORT(products_of);
HWY_EXPORT(adam_of);
HWY_EXPORT(matern_of);
HWY_EXPORT(maximum_of);
HWY_EXPORT(dot_of);
HWY_EXPORT(blend_of);

void multiply(Block<const float> left, Block<const float> right, Block<float> result,
              Update update) {
  assert(left.columns == right.rows && left.rows == result.rows && right.columns == result.columns);
  assert(right.column_step == 1 && result.column_step == 1);
  HWY_DYNAMIC_DISPATCH(multiply_blocks)(left, right, result, update);
}

void multiply(const SparseRows& left, std::size_t first_row, Block<const float> right,
              Block<float> result) {
  assert(first_row + result.rows <= left.rows() && right.columns == result.columns);
  HWY_DYNAMIC_DISPATCH(multiply_sparse)(left, first_row, right, result);
}

void apply_sigmoid(FloatMatrix& values) { HWY_DYNAMIC_DISPATCH(sigmoid_of)(values.storage()); }

void apply_soft_rectifier(FloatMatrix& values, FloatMatrix* slopes) {
  if (slopes) slopes->reshape(values.rows(), values.columns());
  float* target = slopes ? slopes->storage().data() : nullptr;
  HWY_DYNAMIC_DISPATCH(soft_rectifier_of)(values.storage(), target);
}

void multiply_each(FloatMatrix& values, const FloatMatrix& factors) {
  HWY_DYNAMIC_DISPATCH(products_of)(values.storage(), factors.storage().data());
}

void adam_update(FloatMatrix& weights, const FloatMatrix& gradient, FloatMatrix& mean,
                 FloatMatrix& square, AdamStep step) {
  const auto update = HWY_DYNAMIC_DISPATCH(adam_of);
  update(weights.storage(), gradient.storage().data(), mean.storage().data(),
         square.storage().data(), step);
}

void apply_matern(FloatMatrix& values, float scale, float floor, bool smooth) {
  HWY_DYNAMIC_DISPATCH(matern_of)(values.storage(), scale, floor, smooth);
}

void combine(std::span<float> values, std::span<const float> first, float first_factor,
             std::span<const float> second, float second_factor) {
  HWY_DYNAMIC_DISPATCH(blend_of)(values, first.data(), first_factor, second.data(), second_factor);
}

void scale_each(std::span<float> values, float factor) {
  combine(values, values, factor, values, 0);
}

void add_scaled(std::span<float> values, std::span<const float> others, float factor) {
  combine(values, values, 1, others, factor);
}

float dot(std::span<const float> first, std::span<const float> second) {
  return HWY_DYNAMIC_DISPATCH(dot_of)(first, second.data());
}

float largest(std::span<const float> values) { return HWY_DYNAMIC_DISPATCH(maximum_of)(values, 1); }

float smallest(std::span<const float> values) {
  return -HWY_DYNAMIC_DISPATCH(maximum_of)(values, -1);
}

}  // namespace glassforge::learn
#endif
