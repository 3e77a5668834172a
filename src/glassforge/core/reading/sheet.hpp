#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/core/error.hpp"
#include "glassforge/core/files.hpp"
#include "glassforge/core/reading/grid.hpp"
#include "glassforge/core/reading/written_number.hpp"
#include "glassforge/core/table.hpp"
#include "glassforge/core/units.hpp"

namespace glassforge {

/// A user's table: CSV, TSV, white space or xlsx. Rows count from 0 and hold data only; titles,
/// the header, a row of units, comments and empty rows are set aside. It has at least one row.
class Sheet {
 public:
  /// "book.xlsx#Name" picks a worksheet; otherwise the one with most rows is read.
  static Sheet read(const Path& path);
  /// From the bytes of a file. `name` stands for it in messages.
  static Sheet parse(std::string_view bytes, std::string name);
  Sheet(Grid grid, std::string name);
  Sheet(const Table& table, std::string name);

  const std::string& name() const { return name_; }
  std::size_t rows() const { return body_.size(); }
  std::size_t columns() const { return headings_.size(); }
  /// False for a bare list of formulas or numbers, whose columns are named 1, 2, ...
  bool has_header() const { return has_header_; }
  /// With the unit from the title or from a row of units.
  const Heading& heading(std::size_t column) const { return headings_[column]; }

  /// The column of the first of these names that one has, whatever its unit, letter case, blanks
  /// and punctuation. Refuses two columns that fit equally well.
  std::optional<std::size_t> find_any(const std::vector<std::string_view>& names) const;
  std::optional<std::size_t> find(std::string_view name) const;
  /// By name, or by number from 1. Refuses with a list of the columns.
  std::size_t require(std::string_view name) const;
  /// "'a', 'b', ...", for a message.
  std::string list_columns() const;

  /// Trimmed. Valid as long as the sheet is neither moved nor destroyed.
  std::string_view text(std::size_t row, std::size_t column) const {
    return grid_.cell(body_[row], column);
  }
  /// Nothing for an empty cell, n/a or NaN. Refuses other text, and 1,234 if the table does not
  /// show what its comma means.
  std::optional<double> number(std::size_t row, std::size_t column) const;
  /// Empty cells are kMissing.
  std::vector<double> numbers(std::size_t column) const;
  /// Converted from the heading's unit to `unit`, such as "GPa"; as they stand if it gives none.
  /// Refuses a unit of something else.
  std::vector<double> numbers(std::size_t column, std::string_view unit) const;
  /// Most of the cells that are filled hold numbers.
  bool is_numeric(std::size_t column) const;

  /// The rows above the header, where instruments note the specimen's size.
  const std::vector<std::vector<std::string>>& preamble() const { return preamble_; }
  /// What was not read (another table or worksheet, a row of totals). Pass these on to the user.
  const std::vector<std::string>& notes() const { return notes_; }

  /// In the file, from 1.
  std::size_t line(std::size_t row) const { return grid_.line(body_[row]); }
  /// "alloys.csv:14".
  std::string where(std::size_t row) const;

  /// Throws "alloys.csv:14: message".
  template <typename... Args>
  [[noreturn]] void refuse(std::size_t row, fmt::format_string<Args...> message,
                           Args&&... args) const {
    glassforge::refuse("{}: {}", where(row), fmt::format(message, std::forward<Args>(args)...));
  }

 private:
  void name_columns(std::optional<std::size_t> header, std::optional<std::size_t> units);
  void check_row_widths() const;
  void find_decimal_marks();

  Grid grid_;
  std::string name_;
  bool has_header_ = true;
  bool in_memory_ = false;
  bool points_are_decimal_ = true;
  std::vector<Heading> headings_;
  std::vector<std::uint32_t> body_;
  /// By column; none where the table does not tell.
  std::vector<DecimalMark> decimal_marks_;
  std::vector<std::vector<std::string>> preamble_;
  std::vector<std::string> notes_;
};

}  // namespace glassforge
