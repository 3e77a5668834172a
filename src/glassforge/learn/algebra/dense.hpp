#pragma once

// Dense matrices, and the few vector kernels that networks and kernel methods spend their time in.
// The instruction set is chosen at run time. A row's result does not depend on the other rows.

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

namespace glassforge::learn {

/// Rows are padded to a multiple of this many values, so that kernels need no remainder loop.
inline constexpr std::size_t kRowPadding = 16;

constexpr std::size_t padded(std::size_t count) {
  return (count + kRowPadding - 1) / kRowPadding * kRowPadding;
}

template <typename T>
struct CacheLineAllocator {
  using value_type = T;
  CacheLineAllocator() = default;
  template <typename Other>
  explicit CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) {}
  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new (count * sizeof(T), std::align_val_t{64}));
  }
  void deallocate(T* values, std::size_t /*count*/) {
    ::operator delete (values, std::align_val_t{64});
  }
  bool operator==(const CacheLineAllocator&) const = default;
};

/// A borrowed part of a matrix. Steps count values.
template <typename T>
struct Block {
  T* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t row_step = 0;
  std::size_t column_step = 1;

  T& operator()(std::size_t row, std::size_t column) const {
    return data[row * row_step + column * column_step];
  }
  Block part(std::size_t row, std::size_t column, std::size_t height, std::size_t width) const {
    return {data + row * row_step + column * column_step, height, width, row_step, column_step};
  }
  Block transposed() const { return {data, columns, rows, column_step, row_step}; }
  operator Block<const T>() const { return {data, rows, columns, row_step, column_step}; }
};

/// Row by row. Kernels may write finite values into the padding; products never read it back.
template <typename T>
class Dense {
 public:
  Dense() = default;
  /// Of zeros.
  Dense(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), values_(rows * padded(columns)) {}

  /// Keeps its memory, for scratch space. The values are then unspecified.
  void reshape(std::size_t rows, std::size_t columns) {
    rows_ = rows;
    columns_ = columns;
    if (values_.size() < rows * stride()) values_.resize(rows * stride());
  }

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::size_t stride() const { return padded(columns_); }

  T& operator()(std::size_t row, std::size_t column) { return values_[row * stride() + column]; }
  T operator()(std::size_t row, std::size_t column) const {
    return values_[row * stride() + column];
  }
  std::span<T> row(std::size_t index) { return {values_.data() + index * stride(), columns_}; }
  std::span<const T> row(std::size_t index) const {
    return {values_.data() + index * stride(), columns_};
  }
  /// Every value, padding included.
  std::span<T> storage() { return {values_.data(), rows_ * stride()}; }
  std::span<const T> storage() const { return {values_.data(), rows_ * stride()}; }

  Block<T> block() { return {values_.data(), rows_, columns_, stride()}; }
  Block<const T> block() const { return {values_.data(), rows_, columns_, stride()}; }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<T, CacheLineAllocator<T>> values_;
};

using FloatMatrix = Dense<float>;

/// The given rows, in that order.
FloatMatrix select_rows(const FloatMatrix& matrix, std::span<const std::size_t> rows);
std::vector<float> values_at(std::span<const float> values, std::span<const std::size_t> rows);

void transpose(Block<const float> matrix, FloatMatrix& result);

enum class Update { assign, add, subtract };

/// result (=, +=, -=) left * right. `left` may have any steps. The rows of `right` and `result` are
/// contiguous, and are read and written up to padded(columns).
void multiply(Block<const float> left, Block<const float> right, Block<float> result,
              Update update = Update::assign);

/// A matrix with a few values in each row.
struct SparseRows {
  struct Entry {
    std::uint32_t column;
    float value;
  };
  std::vector<Entry> entries;
  /// Where each row's entries start, and where the last row's end.
  std::vector<std::size_t> starts = {0};

  std::size_t rows() const { return starts.size() - 1; }
  /// The entries added since the last call make a row.
  void end_row() { starts.push_back(entries.size()); }
};

/// result = left * right, for as many rows of `left` from `first_row` on as `result` has.
void multiply(const SparseRows& left, std::size_t first_row, Block<const float> right,
              Block<float> result);

/// result = inputs * weights + bias: `weights` has a row an input, and `bias` is one row.
void affine(Block<const float> inputs, const FloatMatrix& weights, const FloatMatrix& bias,
            FloatMatrix& result);

/// 1 / (1 + exp(-x)), in place.
void apply_sigmoid(FloatMatrix& values);

/// x (1 + x / sqrt(1 + x^2)) / 2 in place: a smooth rectifier that needs no exponential.
/// `slopes`, if given, receives its derivative.
void apply_soft_rectifier(FloatMatrix& values, FloatMatrix* slopes = nullptr);

/// Value by value, for matrices of one shape.
void multiply_each(FloatMatrix& values, const FloatMatrix& factors);

void scale_each(std::span<float> values, float factor);

/// values += factor * others.
void add_scaled(std::span<float> values, std::span<const float> others, float factor);

/// values = first_factor * first + second_factor * second. `values` may be either.
void combine(std::span<float> values, std::span<const float> first, float first_factor,
             std::span<const float> second, float second_factor);

float dot(std::span<const float> first, std::span<const float> second);

/// The running moments of Adam (Kingma and Ba), with decoupled weight decay.
struct AdamStep {
  float rate = 0;    ///< With the correction for the moments' start at zero.
  float shrink = 1;  ///< What the weights are multiplied by first.
  static constexpr float kMomentum = 0.9F;
  static constexpr float kSmoothing = 0.99F;
};
void adam_update(FloatMatrix& weights, const FloatMatrix& gradient, FloatMatrix& mean,
                 FloatMatrix& square, AdamStep step);

/// Turns squared distances into correlations, in place, with r = sqrt(scale * value + floor):
/// exp(-r), or (1 + r) exp(-r) if `smooth` (Matern 1/2 and 3/2). Negative values count as zero.
void apply_matern(FloatMatrix& values, float scale, float floor, bool smooth);

/// Of one value or more.
float largest(std::span<const float> values);
float smallest(std::span<const float> values);

}  // namespace glassforge::learn
