#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "glassforge/core/table.hpp"

namespace glassforge {

/// Takes output piece by piece, so that a large table is never held twice.
using TextSink = std::function<void(std::string_view)>;

/// Numbers keep every digit. Text that a spreadsheet would run as a formula gets a leading '.
void write_csv(const Table& table, const TextSink& sink);
std::string to_csv(const Table& table);

/// An array with one object a row; empty cells are null.
void write_json(const Table& table, const TextSink& sink);

/// Aligned for people within 100 columns: a wide table is turned on its side or cut into blocks.
void write_aligned(const Table& table, const TextSink& sink);

/// The column's cells rounded to its digits, with their intervals: "85.2 [78.1, 93.0]".
std::vector<std::string> cells_for_people(const Table& table, const Column& column);

/// Whether the column is the X_low or X_high that cells_for_people() shows with X.
bool is_interval_end(const Table& table, const Column& column);

/// To so many significant digits, with an exponent only for very large and very small values.
std::string format_rounded(double value, int digits);

}  // namespace glassforge
