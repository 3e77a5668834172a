#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glassforge {

std::string_view trim(std::string_view text);

/// Lowers ASCII letters only.
std::string lowercase(std::string_view text);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Replaces `words` with the runs of non-blank characters; readers reuse the vector line by line.
void split_words(std::string_view text, std::vector<std::string_view>& words);
std::vector<std::string_view> split_words(std::string_view text);

std::string join(std::span<const std::string> pieces, std::string_view separator = ", ");

/// The whole text as a finite number with a decimal point, in any locale.
std::optional<double> parse_number(std::string_view text);

/// The whole text as an integer. Whole numbers such as "1e6" and "3.0" count.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// The start of a user's text, in quotes and without control characters, for a message.
std::string excerpt(std::string_view text);

/// One word to a shell, whatever it holds. It is quoted only if need be.
std::string shell_word(std::string_view text);

/// "42 s", "3.5 min", "2.1 h", "12 days".
std::string format_duration(double seconds);

}  // namespace glassforge
