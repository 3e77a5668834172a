#pragma once

#include <optional>
#include <string_view>

namespace glassforge {

enum class DecimalMark { none, point, comma };

/// A number as people write it: 1234.5, 1,234.5, 1.234,5, 1 234,5 or 1'234.5.
struct WrittenNumber {
  /// If ambiguous, with its mark taken as the decimal mark.
  double value = 0;
  DecimalMark mark = DecimalMark::none;
  /// As in 1,234 and 1.234, where the mark may also stand between thousands.
  bool ambiguous = false;
};

std::optional<WrittenNumber> parse_written_number(std::string_view text);

/// Empty, or a sign for "no value" such as n/a, NaN or a dash.
bool means_missing(std::string_view text);

}  // namespace glassforge
