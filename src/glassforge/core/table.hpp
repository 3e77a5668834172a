#pragma once

#include <concepts>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace glassforge {

/// An empty cell in a column of numbers.
inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

struct Column {
  enum class Kind { number, integer, text };

  std::string name;
  Kind kind = Kind::number;
  std::vector<double> numbers;
  std::vector<std::string> texts;
  /// Significant digits for people. CSV and JSON keep them all.
  int digits = 4;
  /// Left out of the terminal's table, to keep it short.
  bool detail = false;
  /// Stands for a long name in the terminal's table.
  std::string heading;

  std::size_t size() const { return kind == Kind::text ? texts.size() : numbers.size(); }
};

/// One named value of a row.
struct Cell {
  Cell(std::string name, double value) : name(std::move(name)), number(value) {}
  Cell(std::string name, std::optional<double> value)
      : Cell(std::move(name), value.value_or(kMissing)) {}
  template <std::integral Integer>
  Cell(std::string name, Integer value)
      : name(std::move(name)), kind(Column::Kind::integer), number(static_cast<double>(value)) {}
  Cell(std::string name, std::string_view value)
      : name(std::move(name)), kind(Column::Kind::text), text(value) {}

  std::string name;
  Column::Kind kind = Column::Kind::number;
  double number = kMissing;
  std::string text;
};

/// A result: named columns of equal length. For people, columns X, X_low and X_high are shown
/// together as a value with its interval. Users' files are read as a Sheet instead.
struct Table {
  std::string name;
  std::vector<Column> columns;

  std::size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }

  /// The reference lasts until the next column is added.
  Column& add_numbers(std::string column, std::vector<double> values = {});
  Column& add_integers(std::string column, std::vector<double> values = {});
  Column& add_texts(std::string column, std::vector<std::string> values = {});

  /// Columns are made as they are first named; cells that a row does not name are empty.
  void add_row(const std::vector<Cell>& cells);

  const Column* find(std::string_view column) const;
  /// The column must exist.
  const Column& at(std::string_view column) const;
  Column& at(std::string_view column);
};

}  // namespace glassforge
