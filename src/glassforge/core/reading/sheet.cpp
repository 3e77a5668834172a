#include "glassforge/core/reading/sheet.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/core/limits.hpp"
#include "glassforge/core/reading/sheet_layout.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge {
namespace {

constexpr std::size_t kMostPreambleRows = 1000;
constexpr std::size_t kMostListedColumns = 20;

struct MarksSeen {
  bool point = false;
  bool comma = false;

  bool any() const { return point || comma; }
  DecimalMark only() const {
    if (point == comma) return DecimalMark::none;
    return point ? DecimalMark::point : DecimalMark::comma;
  }
};

bool is_zip_file(std::string_view bytes) { return bytes.starts_with("PK\x03\x04"); }

// Each row is asked for each column, so one wide row costs as much as a full table.
void refuse_wide_rows(const Grid& grid, std::string_view name) {
  const std::size_t most = std::min(kMostTableColumns, kMostTableCells / grid.rows());
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    if (grid.width(row) <= most || grid.is_comment(row)) continue;
    refuse("{}:{}: has {} columns, and the limit is {} in a table of this length", name,
           grid.line(row), grid.width(row), most);
  }
}

Worksheet choose_worksheet(std::vector<Worksheet> sheets, std::string_view file,
                           std::string_view wanted, std::vector<std::string>& others) {
  if (sheets.empty()) refuse("{}: is empty", file);
  for (const Worksheet& sheet : sheets) others.push_back(excerpt(sheet.name));
  const auto chosen = wanted.empty()
                          ? std::max_element(sheets.begin(), sheets.end(),
                                             [](const auto& a, const auto& b) {
                                               return a.grid.rows() < b.grid.rows();
                                             })
                          : std::find_if(sheets.begin(), sheets.end(), [&](const auto& sheet) {
                              return lowercase(sheet.name) == lowercase(wanted);
                            });
  if (chosen == sheets.end())
    refuse("{}: has no worksheet {}; it has {}", file, excerpt(wanted), join(others));
  others.erase(others.begin() + (chosen - sheets.begin()));
  return std::move(*chosen);
}

std::string_view without_brackets(std::string_view unit) {
  const bool bracketed = unit.size() >= 2 && (unit.front() == '(' || unit.front() == '[');
  return bracketed ? trim(unit.substr(1, unit.size() - 2)) : unit;
}

bool is_same_unit(std::string_view a, std::string_view b) {
  const auto first = find_unit(a);
  const auto second = find_unit(b);
  return first && second && first->symbol == second->symbol;
}

std::string_view remedy_for_cell(std::string_view cell) {
  if (cell.starts_with('='))
    return "save the workbook from a spreadsheet, which stores each formula's result";
  return std::any_of(cell.begin(), cell.end(), [](unsigned char c) { return c >= 0x80; })
             ? "give one number in plain digits, and save the file as UTF-8"
             : "give one number, or leave the cell empty";
}

}  // namespace

Sheet Sheet::read(const Path& path) {
  const std::string name = path.string();
  const std::size_t mark = lowercase(name).rfind(".xlsx#");
  std::error_code ignored;
  if (mark == std::string::npos || std::filesystem::exists(path, ignored))
    return parse(read_file(path), name);
  const std::string file = name.substr(0, mark + 5);
  std::vector<std::string> others;
  return {
      choose_worksheet(read_workbook(read_file(file), file), file, name.substr(mark + 6), others)
          .grid,
      name};
}

Sheet Sheet::parse(std::string_view bytes, std::string name) {
  if (!is_zip_file(bytes)) {
    Grid grid = split_into_cells(bytes, name);
    return {std::move(grid), std::move(name)};
  }
  std::vector<std::string> others;
  Worksheet chosen = choose_worksheet(read_workbook(bytes, name), name, "", others);
  // A refusal then shows which worksheet was read, and how to ask for another.
  Sheet sheet(std::move(chosen.grid), others.empty() ? name : name + '#' + chosen.name);
  if (!others.empty()) {
    sheet.notes_.push_back(
        fmt::format("{0}: read worksheet {1}, not {2}; choose another with {0}#NAME", name,
                    excerpt(chosen.name), join(others)));
  }
  return sheet;
}

Sheet::Sheet(Grid grid, std::string name) : grid_(std::move(grid)), name_(std::move(name)) {
  if (grid_.rows() == 0) glassforge::refuse("{}: is empty", name_);
  refuse_wide_rows(grid_, name_);
  SheetLayout layout = find_layout(grid_);
  body_ = std::move(layout.body);
  if (body_.empty()) glassforge::refuse("{}: has no rows of data", name_);
  for (const std::string& note : layout.notes) notes_.push_back(fmt::format("{}: {}", name_, note));
  for (std::size_t row = 0;
       row < std::min(layout.header.value_or(body_.front()), kMostPreambleRows); ++row) {
    auto& cells = preamble_.emplace_back();
    for (std::size_t column = 0; column < grid_.width(row); ++column)
      cells.emplace_back(grid_.cell(row, column));
  }
  name_columns(layout.header, layout.units);
  if (!grid_.typed) check_row_widths();
  find_decimal_marks();
}

Sheet::Sheet(const Table& table, std::string name) : name_(std::move(name)), in_memory_(true) {
  grid_.typed = true;
  for (const Column& column : table.columns) headings_.push_back(parse_heading(column.name));
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const Column& column : table.columns) {
      if (column.kind == Column::Kind::text) {
        grid_.add_cell(trim(column.texts[row]));
      } else {
        grid_.add_number(column.numbers[row]);
      }
    }
    grid_.end_row(row + 1);
  }
  for (std::size_t row = 0; row < grid_.rows(); ++row)
    body_.push_back(static_cast<std::uint32_t>(row));
  if (body_.empty()) glassforge::refuse("{}: has no rows of data", name_);
  find_decimal_marks();
}

void Sheet::name_columns(std::optional<std::size_t> header, std::optional<std::size_t> units) {
  has_header_ = header.has_value();
  std::size_t width = grid_.width(header.value_or(body_.front()));
  if (grid_.typed) {
    for (const std::size_t row : body_) width = std::max(width, grid_.width(row));
  }
  for (std::size_t column = 0; column < width; ++column) {
    Heading heading = parse_heading(header ? std::string(grid_.cell(*header, column))
                                           : std::to_string(column + 1));
    const std::string_view unit = units ? without_brackets(grid_.cell(*units, column)) : "";
    if (!unit.empty() && !(unit == "-" && !heading.unit.empty())) {
      const auto in_title = find_unit(heading.unit);
      const auto below = find_unit(unit);
      if (in_title && below && in_title->symbol != below->symbol) {
        glassforge::refuse("{}:{}: column {} has a second unit, {}; keep one", name_,
                           grid_.line(*units), excerpt(heading.text), excerpt(unit));
      }
      if (!in_title) heading = {heading.text, heading.text, std::string(unit)};
    }
    headings_.push_back(std::move(heading));
  }
  // A separator at the end of every line makes no column.
  const auto is_unused = [&](std::size_t column) {
    return (!has_header_ || headings_[column].text.empty()) &&
           std::all_of(body_.begin(), body_.end(),
                       [&](std::size_t row) { return grid_.cell(row, column).empty(); });
  };
  while (headings_.size() > 1 && is_unused(headings_.size() - 1)) headings_.pop_back();
}

void Sheet::check_row_widths() const {
  std::size_t short_rows = 0;
  for (std::size_t row = 0; row < rows(); ++row) {
    const std::size_t width = grid_.width(body_[row]);
    if (width < columns()) ++short_rows;
    if (width != columns() && grid_.separator == Grid::kBlanks) {
      refuse(row,
             "has {} values where the table has {} columns; is the file cut short, or a value "
             "missing?",
             width, columns());
    }
    for (std::size_t column = columns(); column < width; ++column) {
      if (text(row, column).empty()) continue;
      refuse(row,
             "has {} cells where the table has {} columns; put quotes around a value that holds a "
             "'{}'",
             width, columns(), grid_.separator);
    }
  }
  const bool last_is_short =
      grid_.width(body_.back()) < columns() && body_.back() + 1 == grid_.rows();
  if (grid_.open_ended && last_is_short && short_rows == 1 && rows() > 3) {
    refuse(rows() - 1, "the file stops in the middle of this row; complete or remove it");
  }
}

// 1,234 and 1.234 follow the plain cases of their column, or else those of the whole table.
void Sheet::find_decimal_marks() {
  const DecimalMark usual = grid_.separator == ';' ? DecimalMark::none : DecimalMark::point;
  decimal_marks_.assign(columns(), usual);
  if (usual == DecimalMark::point && !grid_.holds(',')) return;
  std::vector<MarksSeen> seen(columns());
  for (std::size_t row = 0; row < rows(); ++row) {
    for (std::size_t column = 0; column < columns(); ++column) {
      const std::string_view cell = text(row, column);
      MarksSeen& marks = seen[column];
      const bool news = (!marks.point && cell.find('.') != std::string_view::npos) ||
                        (!marks.comma && cell.find(',') != std::string_view::npos);
      const auto number = news ? parse_written_number(cell) : std::nullopt;
      if (!number || number->ambiguous) continue;
      marks.point |= number->mark == DecimalMark::point;
      marks.comma |= number->mark == DecimalMark::comma;
    }
  }
  MarksSeen anywhere;
  for (const MarksSeen& marks : seen)
    anywhere = {anywhere.point || marks.point, anywhere.comma || marks.comma};
  points_are_decimal_ = usual == DecimalMark::point && !anywhere.comma;
  // A spreadsheet stores its numbers with a point, whatever its user types in text.
  if (grid_.typed && points_are_decimal_) {
    decimal_marks_.assign(columns(), DecimalMark::none);
    return;
  }
  for (std::size_t column = 0; column < columns(); ++column) {
    decimal_marks_[column] = (seen[column].any() ? seen[column] : anywhere).only();
  }
}

std::optional<std::size_t> Sheet::find(std::string_view name) const {
  const std::string key = name_key(name);
  const Heading asked = parse_heading(name);
  const auto fit = [&](const Heading& heading) {
    if (heading.text == name) return 4;
    if (heading.name == name) return 3;
    if (key.empty()) return 0;
    if (name_key(heading.text) == key || name_key(heading.name + heading.unit) == key) return 2;
    const bool respelled =
        name_key(heading.name) == name_key(asked.name) && is_same_unit(heading.unit, asked.unit);
    return respelled || name_key(heading.name) == key ? 1 : 0;
  };
  std::vector<int> fits;
  for (const Heading& heading : headings_) fits.push_back(fit(heading));
  const auto best = std::max_element(fits.begin(), fits.end());
  if (name.empty() || *best == 0) return {};
  const auto second = std::find(best + 1, fits.end(), *best);
  if (second != fits.end()) {
    glassforge::refuse("{}: columns {} and {} are both named {}; rename or remove one", name_,
                       best - fits.begin() + 1, second - fits.begin() + 1, excerpt(name));
  }
  return best - fits.begin();
}

std::optional<std::size_t> Sheet::find_any(const std::vector<std::string_view>& names) const {
  for (const std::string_view name : names) {
    if (const auto column = find(name)) return column;
  }
  return {};
}

std::size_t Sheet::require(std::string_view name) const {
  if (const auto column = find(name)) return *column;
  const auto place = static_cast<std::size_t>(parse_integer(name).value_or(0));
  if (place >= 1 && place <= columns()) return place - 1;
  if (!has_header_) {
    glassforge::refuse(
        "{}: has no header that names a column {}; its columns go by the numbers 1 to {}", name_,
        excerpt(name), columns());
  }
  glassforge::refuse("{}: has no column {}; its columns are {}", name_, excerpt(name),
                     list_columns());
}

std::string Sheet::list_columns() const {
  std::vector<std::string> titles;
  for (std::size_t column = 0; column < std::min(columns(), kMostListedColumns); ++column) {
    titles.push_back(excerpt(headings_[column].text));
  }
  if (columns() > kMostListedColumns) titles.emplace_back("...");
  return join(titles);
}

std::optional<double> Sheet::number(std::size_t row, std::size_t column) const {
  std::string_view cell = text(row, column);
  const Heading& title = headings_[column];
  const bool percent = cell.ends_with('%');
  const auto written = parse_written_number(percent ? trim(cell.substr(0, cell.size() - 1)) : cell);
  if (!written) {
    if (means_missing(cell)) return {};
    refuse(row, "{} in column {} is not a number; {}", excerpt(cell), excerpt(title.text),
           remedy_for_cell(cell));
  }
  double value = written->value;
  if (written->ambiguous && !(written->mark == DecimalMark::point && points_are_decimal_)) {
    if (decimal_marks_[column] == DecimalMark::none) {
      refuse(row,
             "{} in column {} may mean {} or {:.0f}; write it without a thousands separator, or "
             "with a fourth decimal",
             excerpt(cell), excerpt(title.text), value, 1000 * value);
    }
    if (decimal_marks_[column] != written->mark) value = std::round(1000 * value);
  }
  if (!percent) return value;
  // The column's own unit may be %, percent, at% or wt.%.
  const bool in_percent =
      title.unit.find('%') != std::string::npos || is_same_unit(title.unit, "%");
  return in_percent ? value : value / 100;
}

std::vector<double> Sheet::numbers(std::size_t column) const {
  std::vector<double> values(rows());
  for (std::size_t row = 0; row < rows(); ++row)
    values[row] = number(row, column).value_or(kMissing);
  return values;
}

std::vector<double> Sheet::numbers(std::size_t column, std::string_view unit) const {
  const Heading& title = headings_[column];
  const Unit wanted = unit_named(unit);
  const auto given = title.unit.empty() ? wanted : find_unit(title.unit);
  if (!given || given->quantity != wanted.quantity) {
    glassforge::refuse("{}: column {} is in {}; give it in one of {}", name_, excerpt(title.text),
                       excerpt(title.unit), list_units(wanted.quantity));
  }
  std::vector<double> values = numbers(column);
  for (double& value : values) value = convert(value, *given, wanted);
  return values;
}

bool Sheet::is_numeric(std::size_t column) const {
  std::size_t numbers = 0;
  std::size_t texts = 0;
  for (std::size_t row = 0; row < rows() && numbers + texts < 1000; ++row) {
    const std::string_view cell = text(row, column);
    if (!means_missing(cell))
      ++(parse_written_number(cell.substr(0, cell.find('%'))) ? numbers : texts);
  }
  return numbers > texts;
}

std::string Sheet::where(std::size_t row) const {
  return in_memory_ ? fmt::format("{}, row {}", name_, line(row))
                    : fmt::format("{}:{}", name_, line(row));
}

}  // namespace glassforge
