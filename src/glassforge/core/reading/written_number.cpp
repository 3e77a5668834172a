#include "glassforge/core/reading/written_number.hpp"

#include <algorithm>
#include <string>

#include "glassforge/core/text.hpp"

namespace glassforge {
namespace {

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

// One to three digits, not starting with 0, then groups of a separator and three digits.
bool is_grouped_by(std::string_view digits, char separator) {
  if (digits.starts_with('-') || digits.starts_with('+')) digits.remove_prefix(1);
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits.front() == '0') return false;
  for (std::size_t at = 0; at < digits.size(); ++at) {
    const bool between_groups = (digits.size() - at) % 4 == 0;
    if (between_groups ? digits[at] != separator : !is_decimal_digit(digits[at])) return false;
  }
  return true;
}

std::string with_plain_signs(std::string_view text) {
  std::string plain(text);
  if (std::none_of(text.begin(), text.end(), [](unsigned char c) { return c >= 0x80; }))
    return plain;
  for (const auto& [sign, replacement] : {std::pair{"\u2212", "-"},
                                          {"\u00A0", " "},
                                          {"\u202F", " "},
                                          {"\u2009", " "},
                                          {"\u2019", "'"}}) {
    for (std::size_t at = 0; (at = plain.find(sign, at)) != std::string::npos;) {
      plain.replace(at, std::string_view(sign).size(), replacement);
    }
  }
  return std::string(trim(plain));
}

std::optional<WrittenNumber> parse_with_mark(std::string text, char mark, char other_mark) {
  const std::size_t whole_end = std::min(text.find(mark), text.size());
  const std::string_view whole = std::string_view(text).substr(0, whole_end);
  WrittenNumber number{.ambiguous = text.size() == whole_end + 4 && is_grouped_by(text, mark)};
  if (whole_end < text.size()) {
    number.mark = mark == '.' ? DecimalMark::point : DecimalMark::comma;
    text[whole_end] = '.';
  }
  for (const char separator : {other_mark, ' ', '\''}) {
    if (whole.find(separator) == std::string_view::npos) continue;
    if (!is_grouped_by(whole, separator)) return {};
    text.erase(std::remove(text.begin(), text.begin() + whole_end, separator),
               text.begin() + whole_end);
    break;
  }
  const auto value = parse_number(text);
  if (!value) return {};
  number.value = *value;
  return number;
}

std::optional<WrittenNumber> parse_lone_number(std::string_view text) {
  constexpr std::size_t kLongestNumber = 400;
  if (text.empty() || text.size() > kLongestNumber) return {};
  if (const auto value = parse_number(text)) {
    const std::size_t point = text.find('.');
    if (point == std::string_view::npos) return WrittenNumber{.value = *value};
    return WrittenNumber{*value, DecimalMark::point,
                         text.size() == point + 4 && is_grouped_by(text, '.')};
  }
  if (text.front() >= 'A' && text.front() <= 'z') return {};
  const std::string plain = with_plain_signs(text);
  const std::size_t last_mark = plain.find_last_of(".,");
  const char last = last_mark == std::string::npos ? '.' : plain[last_mark];
  const char other = last == '.' ? ',' : '.';
  const bool repeated = plain.find(last) != last_mark;
  return repeated ? parse_with_mark(plain, other, last) : parse_with_mark(plain, last, other);
}

}  // namespace

std::optional<WrittenNumber> parse_written_number(std::string_view text) {
  if (const auto number = parse_lone_number(text)) return number;
  for (const std::string_view sign : {"±", "+/-", "+-"}) {
    const std::size_t at = text.find(sign);
    if (at != std::string_view::npos && parse_lone_number(trim(text.substr(at + sign.size()))))
      return parse_lone_number(trim(text.substr(0, at)));
  }
  return {};
}

bool means_missing(std::string_view text) {
  constexpr std::string_view kSigns[] = {"",     "-",    "--",   "–",   "—",    "?",
                                         "n/a",  "na",   "n.a.", "nan", "-nan", "null",
                                         "none", "n.d.", "#n/a", "<na>"};
  // Na is sodium.
  if (text.size() > 4 || text == "Na") return false;
  return std::find(std::begin(kSigns), std::end(kSigns), lowercase(text)) != std::end(kSigns);
}

}  // namespace glassforge
