// Lays a table out for people.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "glassforge/core/table_output.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge {
namespace {

constexpr std::size_t kTerminalWidth = 100;
constexpr std::size_t kColumnGap = 2;
constexpr std::size_t kMostRowsOnTheirSide = 3;

struct ShownColumn {
  std::vector<std::string> cells;  // The heading first.
  bool flush_left = false;
  std::size_t width = 0;
};

std::size_t shown_width(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; });
}

void measure(ShownColumn& column) {
  for (std::string& cell : column.cells) {
    std::replace_if(
        cell.begin(), cell.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    column.width = std::max(column.width, shown_width(cell));
  }
}

std::string shown_cell(const Column& column, std::size_t row) {
  if (column.kind == Column::Kind::text) return column.texts[row];
  const double value = column.numbers[row];
  if (column.kind == Column::Kind::integer && std::isfinite(value)) {
    return fmt::format("{:.0f}", value);
  }
  return format_rounded(value, column.digits);
}

std::vector<ShownColumn> shown_columns(const Table& table) {
  std::vector<ShownColumn> shown;
  for (const Column& column : table.columns) {
    if (column.detail || is_interval_end(table, column)) continue;
    ShownColumn& added = shown.emplace_back(
        ShownColumn{cells_for_people(table, column), column.kind == Column::Kind::text});
    added.cells.insert(added.cells.begin(), column.heading.empty() ? column.name : column.heading);
    measure(added);
  }
  return shown;
}

std::vector<ShownColumn> on_its_side(const std::vector<ShownColumn>& columns) {
  std::vector<ShownColumn> turned(columns.front().cells.size(), {.flush_left = true});
  for (std::size_t row = 0; row < turned.size(); ++row) {
    for (const ShownColumn& column : columns) turned[row].cells.push_back(column.cells[row]);
    measure(turned[row]);
  }
  return turned;
}

// Long text in a block's last column continues on further lines.
void write_wrapped(std::string line, std::size_t indent, const TextSink& sink) {
  line.erase(line.find_last_not_of(' ') + 1);
  while (shown_width(line) > kTerminalWidth) {
    const std::size_t blank = line.rfind(' ', kTerminalWidth);
    if (blank == std::string::npos || blank <= indent) break;
    sink(line.substr(0, blank) + '\n');
    line = std::string(indent, ' ') + line.substr(blank + 1);
  }
  sink(line + '\n');
}

void write_block(const std::vector<const ShownColumn*>& block, const TextSink& sink) {
  for (std::size_t row = 0; row < block.front()->cells.size(); ++row) {
    std::string line;
    std::size_t last_column_start = 0;
    for (const ShownColumn* column : block) {
      const std::string& cell = column->cells[row];
      const std::string padding(column->width - shown_width(cell), ' ');
      last_column_start = shown_width(line);
      line += (column->flush_left ? cell + padding : padding + cell) + std::string(kColumnGap, ' ');
    }
    write_wrapped(std::move(line), last_column_start, sink);
  }
}

}  // namespace

bool is_interval_end(const Table& table, const Column& column) {
  if (!column.name.ends_with("_low") && !column.name.ends_with("_high")) return false;
  const std::string value = column.name.substr(0, column.name.rfind('_'));
  const auto holds_numbers = [&](const std::string& name) {
    const Column* found = table.find(name);
    return found != nullptr && found->kind != Column::Kind::text;
  };
  return holds_numbers(value) && holds_numbers(value + "_low") && holds_numbers(value + "_high");
}

std::vector<std::string> cells_for_people(const Table& table, const Column& column) {
  const Column* low = table.find(column.name + "_low");
  const Column* high = table.find(column.name + "_high");
  const bool has_interval = low != nullptr && is_interval_end(table, *low);
  std::vector<std::string> cells;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::string cell = shown_cell(column, row);
    if (has_interval && std::isfinite(low->numbers[row])) {
      cell += fmt::format(" [{}, {}]", format_rounded(low->numbers[row], column.digits),
                          format_rounded(high->numbers[row], column.digits));
    }
    cells.push_back(cell.empty() ? "-" : cell);
  }
  return cells;
}

void write_aligned(const Table& table, const TextSink& sink) {
  std::vector<ShownColumn> columns = shown_columns(table);
  if (columns.empty()) return;
  std::size_t width = 0;
  for (const ShownColumn& column : columns) width += column.width + kColumnGap;
  if (width > kTerminalWidth + kColumnGap && table.rows() > 0 &&
      table.rows() <= kMostRowsOnTheirSide) {
    columns = on_its_side(columns);
  }

  // Each block repeats the first column, which names the rows.
  std::vector<const ShownColumn*> block = {&columns.front()};
  width = columns.front().width;
  for (std::size_t index = 1; index < columns.size(); ++index) {
    if (block.size() > 1 && width + kColumnGap + columns[index].width > kTerminalWidth) {
      write_block(block, sink);
      sink("\n");
      block = {&columns.front()};
      width = columns.front().width;
    }
    block.push_back(&columns[index]);
    width += kColumnGap + columns[index].width;
  }
  write_block(block, sink);
}

}  // namespace glassforge
