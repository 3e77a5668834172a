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

/// To so many significant digits, with an exponent only for very large and very small values.
std::string format_rounded(double value, int digits);

}  // namespace glassforge
