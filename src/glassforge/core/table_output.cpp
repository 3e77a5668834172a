#include "glassforge/core/table_output.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace glassforge {
namespace {

constexpr std::size_t kFlushBytes = 1 << 16;

void append_exact(std::string& out, const Column& column, std::size_t row) {
  const double value = column.numbers[row];
  char digits[32];
  const auto written = column.kind == Column::Kind::integer
                           ? std::to_chars(digits, std::end(digits), static_cast<long long>(value))
                           : std::to_chars(digits, std::end(digits), value);
  out.append(digits, written.ptr);
}

void append_csv_text(std::string& out, std::string_view text) {
  const bool looks_like_formula =
      !text.empty() && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos;
  const bool quoted = text.find_first_of(",;\"\n\r\t") != std::string_view::npos;
  if (quoted) out += '"';
  if (looks_like_formula) out += '\'';
  for (const char c : text) {
    if (c == '"') out += '"';
    out += c;
  }
  if (quoted) out += '"';
}

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void flush_if_large(std::string& out, const TextSink& sink) {
  if (out.size() < kFlushBytes) return;
  sink(out);
  out.clear();
}

}  // namespace

void write_csv(const Table& table, const TextSink& sink) {
  if (table.columns.empty()) return;
  std::string out;
  for (const Column& column : table.columns) {
    append_csv_text(out, column.name);
    out += ',';
  }
  out.back() = '\n';
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const Column& column : table.columns) {
      if (column.kind == Column::Kind::text) {
        append_csv_text(out, column.texts[row]);
      } else if (std::isfinite(column.numbers[row])) {
        append_exact(out, column, row);
      }
      out += ',';
    }
    out.back() = '\n';
    flush_if_large(out, sink);
  }
  sink(out);
}

std::string to_csv(const Table& table) {
  std::string text;
  write_csv(table, [&](std::string_view piece) { text += piece; });
  return text;
}

void write_json(const Table& table, const TextSink& sink) {
  std::vector<std::string> keys;
  for (const Column& column : table.columns) {
    keys.push_back((keys.empty() ? "" : ", ") + json_string(column.name) + ": ");
  }
  std::string out = "[";
  for (std::size_t row = 0; row < table.rows(); ++row) {
    out += row == 0 ? "\n  {" : ",\n  {";
    for (std::size_t index = 0; index < keys.size(); ++index) {
      const Column& column = table.columns[index];
      out += keys[index];
      if (column.kind == Column::Kind::text) {
        out += column.texts[row].empty() ? "null" : json_string(column.texts[row]);
      } else if (std::isfinite(column.numbers[row])) {
        append_exact(out, column, row);
      } else {
        out += "null";
      }
    }
    out += '}';
    flush_if_large(out, sink);
  }
  sink(out + "\n]\n");
}

std::string format_rounded(double value, int digits) {
  if (!std::isfinite(value)) return "";
  if (value == 0) return "0";
  const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value))));
  if (magnitude < -4 || magnitude >= std::max(digits, 7)) {
    return fmt::format("{:.{}g}", value, digits);
  }
  return fmt::format("{:.{}f}", value, std::max(0, digits - 1 - magnitude));
}

}  // namespace glassforge
