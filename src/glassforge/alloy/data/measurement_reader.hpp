#pragma once

// Users' tables of alloys. docs/measurements.md lists the headers that are understood.

#include <string>
#include <vector>

#include "glassforge/alloy/data/measurements.hpp"
#include "glassforge/core/reading/sheet.hpp"

namespace glassforge::alloy {

/// Finds each row's alloy: in a column of formulas, or in a column for each element.
class AlloyColumns {
 public:
  AlloyColumns(const Sheet& sheet, Basis basis);

  /// Empty for a row that names no alloy.
  std::string formula(std::size_t row) const;
  /// A refusal names the file and line.
  Composition composition(std::size_t row) const;
  bool includes(std::size_t column) const;

 private:
  const Sheet& sheet_;
  Basis basis_;
  std::vector<std::size_t> columns_;
  bool by_element_ = false;
};

/// In the table's order.
std::vector<Composition> read_formulas(const Sheet& sheet, Basis basis);

/// Row by row: merge() them before any split. A row's sources are those of its `source` column, or
/// else the file's name. What was assumed or not read is added to `notes`.
Measurements read_measurements(const Sheet& sheet, Basis basis, std::vector<std::string>& notes);

}  // namespace glassforge::alloy
