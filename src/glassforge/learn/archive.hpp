#pragma once

// The bytes of a fitted model: little-endian IEEE numbers, with a count before each sequence.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/learn/algebra/dense.hpp"

namespace glassforge::learn {

class ArchiveWriter {
 public:
  void count(std::uint64_t value) { append(&value, sizeof value); }
  void number(double value) { append(&value, sizeof value); }
  void text(std::string_view value);
  void numbers(std::span<const double> values);
  void matrix(const FloatMatrix& values);

  const std::string& bytes() const { return bytes_; }

 private:
  void append(const void* data, std::size_t size);

  std::string bytes_;
};

/// Refuses to read past the end, to allocate for more than is left, or a number that is not finite.
class ArchiveReader {
 public:
  /// `origin` names the bytes in messages.
  ArchiveReader(std::string_view bytes, std::string origin)
      : rest_(bytes), origin_(std::move(origin)) {}

  std::size_t count();
  double number();
  std::string text();
  std::vector<double> numbers();
  FloatMatrix matrix();

  /// For sizes that must agree: refuses the file unless `condition` holds.
  void expect(bool condition) const;
  bool finished() const { return rest_.empty(); }

 private:
  void take(void* data, std::size_t size);

  std::string_view rest_;
  std::string origin_;
};

}  // namespace glassforge::learn
