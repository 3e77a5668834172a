#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/core/files.hpp"

namespace glassforge {

/// The cells of a file, before anything is known of headers or numbers. Empty rows are left out.
class Grid {
 public:
  static constexpr char kBlanks = ' ';
  static constexpr char kNoSeparator = '\0';

  /// A character, kBlanks for runs of white space, or kNoSeparator.
  char separator = kNoSeparator;
  /// A spreadsheet or a data frame, whose rows may be ragged and whose own numbers have a decimal
  /// point.
  bool typed = false;
  /// The text stops without a line ending.
  bool open_ended = false;

  void reserve(std::size_t bytes) { bytes_.reserve(bytes); }
  void add_cell(std::string_view text);
  void add_number(double value);
  void end_row(std::size_t line, bool comment = false);

  std::size_t rows() const { return rows_.size() - 1; }
  std::size_t width(std::size_t row) const { return rows_[row + 1].end - rows_[row].end; }
  std::size_t line(std::size_t row) const { return rows_[row + 1].line; }
  /// The line began with #, which is not part of its first cell.
  bool is_comment(std::size_t row) const { return rows_[row + 1].comment; }
  bool follows_empty_row(std::size_t row) const { return rows_[row + 1].follows_empty; }
  bool holds(char character) const { return bytes_.find(character) != std::string::npos; }

  /// Empty past the end of the row.
  std::string_view cell(std::size_t row, std::size_t column) const {
    if (column >= width(row)) return {};
    const std::size_t index = rows_[row].end + column;
    return {bytes_.data() + cell_ends_[index], cell_ends_[index + 1] - cell_ends_[index]};
  }

 private:
  struct RowEnd {
    std::uint32_t end;
    std::uint32_t line : 30;
    bool comment : 1;
    bool follows_empty : 1;
  };

  std::string bytes_;
  std::vector<std::uint32_t> cell_ends_ = {0};
  std::vector<RowEnd> rows_ = {RowEnd{}};
  bool after_empty_row_ = false;
};

/// Finds the separator (tab, semicolon, comma, bar, white space or none) and honours quotes.
Grid split_into_cells(std::string_view text, std::string_view name);

struct Worksheet {
  std::string name;
  Grid grid;
};

/// The visible worksheets of an xlsx file that hold anything.
std::vector<Worksheet> read_workbook(std::string_view bytes, std::string_view name);

}  // namespace glassforge
