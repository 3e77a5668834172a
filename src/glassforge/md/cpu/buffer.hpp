#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

namespace glassforge::md::cpu {

/// The most floats that a vector instruction takes here.
inline constexpr std::size_t kLanes = 16;

/// Storage for numbers, aligned and padded so that a vector load or store may start at any element.
template <typename T>
class Buffer {
 public:
  /// The contents are unspecified afterwards.
  void reset(std::size_t size) {
    size_ = size;
    if (data_ && size <= capacity_ && size >= capacity_ - capacity_ / 4) return;
    capacity_ = size + size / 16;
    data_.reset();
    data_.reset(new (kAlignment) T[capacity_ + 4 * kLanes]());
  }
  /// Keeps the contents.
  void grow_to(std::size_t size) {
    if (data_ && size <= size_) return;
    Buffer larger;
    larger.reset(size + size / 2);
    std::copy_n(data(), size_, larger.data());
    *this = std::move(larger);
  }

  std::size_t size() const { return size_; }
  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  T& operator[](std::size_t index) { return data_[index]; }
  const T& operator[](std::size_t index) const { return data_[index]; }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Free {
    void operator()(T* data) const { ::operator delete[](data, kAlignment); }
  };

  std::unique_ptr<T[], Free> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace glassforge::md::cpu
