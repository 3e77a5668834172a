#include "glassforge/learn/archive.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "glassforge/core/error.hpp"

namespace glassforge::learn {

static_assert(std::endian::native == std::endian::little);

void ArchiveWriter::append(const void* data, std::size_t size) {
  bytes_.append(static_cast<const char*>(data), size);
}

void ArchiveWriter::text(std::string_view value) {
  count(value.size());
  bytes_ += value;
}

void ArchiveWriter::numbers(std::span<const double> values) {
  count(values.size());
  append(values.data(), values.size_bytes());
}

void ArchiveWriter::matrix(const FloatMatrix& values) {
  count(values.rows());
  count(values.columns());
  for (std::size_t i = 0; i < values.rows(); ++i) {
    append(values.row(i).data(), values.row(i).size_bytes());
  }
}

void ArchiveReader::expect(bool condition) const {
  if (!condition) refuse("{}: the model's contents are inconsistent; train it again", origin_);
}

void ArchiveReader::take(void* data, std::size_t size) {
  expect(size <= rest_.size());
  if (size > 0) std::memcpy(data, rest_.data(), size);
  rest_.remove_prefix(size);
}

std::size_t ArchiveReader::count() {
  std::uint64_t value = 0;
  take(&value, sizeof value);
  return value;
}

double ArchiveReader::number() {
  double value = 0;
  take(&value, sizeof value);
  expect(std::isfinite(value));
  return value;
}

std::string ArchiveReader::text() {
  const std::size_t size = count();
  expect(size <= rest_.size());
  std::string value(size, ' ');
  take(value.data(), size);
  return value;
}

std::vector<double> ArchiveReader::numbers() {
  const std::size_t size = count();
  expect(size <= rest_.size() / sizeof(double));
  std::vector<double> values(size);
  for (double& value : values) value = number();
  return values;
}

FloatMatrix ArchiveReader::matrix() {
  const std::size_t rows = count();
  const std::size_t columns = count();
  expect(rows <= rest_.size() / sizeof(float) / std::max<std::size_t>(columns, 1));
  FloatMatrix values(rows, columns);
  for (std::size_t i = 0; i < rows; ++i) {
    const std::span<float> row = values.row(i);
    take(row.data(), row.size_bytes());
    expect(std::all_of(row.begin(), row.end(), [](float value) { return std::isfinite(value); }));
  }
  return values;
}

}  // namespace glassforge::learn
