#include "glassforge/core/reading/sheet_layout.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "glassforge/core/reading/written_number.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/core/units.hpp"

namespace glassforge {
namespace {

constexpr std::size_t kProfiledRows = 1000;

bool has_digit(std::string_view text) {
  return text.find_first_of("0123456789") != std::string_view::npos;
}

// True for "about 85" and ">5", false for "Cu50Zr50" and "g/cm^3".
bool holds_loose_number(std::string_view text) {
  unsigned char before = ' ';
  for (const unsigned char c : text) {
    if (std::isdigit(c) != 0 && std::isalnum(before) == 0 && before != '_' && before != '^' &&
        before != '.')
      return true;
    before = c;
  }
  return false;
}

bool reads_as_number(std::string_view text) {
  if (text.ends_with('%')) text = trim(text.substr(0, text.size() - 1));
  return parse_written_number(text).has_value();
}

// A word rather than a chemical formula, in which small letters stand alone.
bool is_plain_word(std::string_view text) {
  const auto small = [](unsigned char c) { return std::islower(c) != 0; };
  if (std::none_of(text.begin(), text.end(), small)) return !has_digit(text) && text.size() > 3;
  const auto small_run = std::search_n(text.begin(), text.end(), has_digit(text) ? 4 : 3, true,
                                       [&](char c, bool) { return small(c); });
  return small_run != text.end() || (small(text.front()) && !has_digit(text));
}

struct RowTally {
  std::size_t numbers = 0;  ///< In columns of numbers.
  std::size_t texts = 0;    ///< In columns of numbers.

  bool is_data() const { return numbers > texts; }
};

/// One table of a file: rows [start, first_data) may hold its header.
struct Block {
  std::size_t start = 0;
  std::size_t first_data = 0;
  std::size_t end = 0;
  std::optional<std::size_t> header;
  std::optional<std::size_t> units;
};

class LayoutFinder {
 public:
  explicit LayoutFinder(const Grid& grid) : grid_(grid) { profile_columns(); }

  SheetLayout find() {
    std::vector<Block> blocks = numeric_.empty() ? std::vector{text_block()} : numeric_blocks();
    const Block longest = *std::max_element(
        blocks.begin(), blocks.end(),
        [](const Block& a, const Block& b) { return a.end - a.first_data < b.end - b.first_data; });
    layout_.header = longest.header;
    layout_.units = longest.units;
    for (const Block& block : blocks) {
      if (block.start == longest.start ||
          (same_cells(block.header, longest.header) && same_cells(block.units, longest.units))) {
        add_body(block);
      } else if (block.header) {
        layout_.notes.push_back(fmt::format("lines {} to {} hold another table, which was not read",
                                            grid_.line(block.start), grid_.line(block.end - 1)));
      }
    }
    return std::move(layout_);
  }

 private:
  // A column holds numbers if, from its first number down, they are not rare.
  void profile_columns() {
    std::vector<RowTally> columns;
    const std::size_t stride = grid_.rows() / kProfiledRows + 1;
    std::size_t widest_rows = 0;
    std::vector<std::size_t> rows_of_width;
    for (std::size_t row = 0; row < grid_.rows(); row += stride) {
      if (grid_.is_comment(row)) continue;
      const std::size_t width = grid_.width(row);
      columns.resize(std::max(columns.size(), width));
      rows_of_width.resize(columns.size() + 1);
      if (++rows_of_width[width] >= widest_rows) width_ = width;
      widest_rows = rows_of_width[width_];
      for (std::size_t column = 0; column < width; ++column) {
        const std::string_view cell = grid_.cell(row, column);
        if (reads_as_number(cell)) {
          ++columns[column].numbers;
        } else if (columns[column].numbers > 0 && !means_missing(cell)) {
          ++columns[column].texts;
        }
      }
    }
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const RowTally& tally = columns[column];
      if (tally.numbers > 0 && 2 * tally.numbers >= tally.texts) numeric_.push_back(column);
    }
  }

  RowTally tally(std::size_t row) const {
    RowTally counts;
    for (const std::size_t column : numeric_) {
      const std::string_view cell = grid_.cell(row, column);
      if (reads_as_number(cell)) {
        ++counts.numbers;
      } else if (!means_missing(cell)) {
        ++counts.texts;
      }
    }
    return counts;
  }

  bool is_data(std::size_t row) const {
    const bool fits = grid_.separator != Grid::kBlanks || grid_.width(row) == width_;
    return !grid_.is_comment(row) && fits && tally(row).is_data();
  }

  std::vector<std::string_view> filled_cells(std::size_t row) const {
    std::vector<std::string_view> cells;
    for (std::size_t column = 0; column < grid_.width(row); ++column) {
      if (!grid_.cell(row, column).empty()) cells.push_back(grid_.cell(row, column));
    }
    return cells;
  }

  bool row_has_digit(std::size_t row) const {
    const auto cells = filled_cells(row);
    return std::any_of(cells.begin(), cells.end(), has_digit);
  }

  bool same_cells(std::optional<std::size_t> a, std::optional<std::size_t> b) const {
    return a && b ? filled_cells(*a) == filled_cells(*b) : a == b;
  }

  // A dash or a 1 stands for "no unit" only among real units: "Cu50Zr50,-" and "1,1" are data.
  bool is_units_row(std::size_t row) const {
    std::size_t units = 0;
    std::size_t dashes = 0;
    std::size_t ones = 0;
    const auto cells = filled_cells(row);
    for (const std::string_view cell : cells) {
      const bool bracketed = (cell.starts_with('(') && cell.ends_with(')')) ||
                             (cell.starts_with('[') && cell.ends_with(']'));
      if (cell == "1" || cell == "-") {
        ++(cell == "1" ? ones : dashes);
      } else if (reads_as_number(cell)) {
        return false;
      } else if (find_unit(cell) || (bracketed && !holds_loose_number(cell)) ||
                 lowercase(cell).starts_with("unit")) {
        ++units;
      }
    }
    if (units == 0) return dashes == cells.size();
    const std::size_t fitting = units + dashes + ones;
    return fitting == cells.size() || (2 * fitting >= cells.size() && tally(row).texts > 0);
  }

  bool can_be_header(std::size_t row) const {
    if (grid_.is_comment(row) || grid_.separator == Grid::kBlanks) {
      if (grid_.width(row) != width_) return false;
    }
    if (numeric_.empty()) return true;
    const RowTally counts = tally(row);
    return counts.texts > counts.numbers && 2 * counts.texts >= numeric_.size() &&
           (filled_cells(row).size() >= 2 || width_ == 1 ||
            (numeric_.size() == 1 && numeric_[0] > 0));
  }

  // Titles and the names of groups fill few cells, and rows of settings hold numbers.
  std::size_t header_score(std::size_t row) const {
    const auto cells = filled_cells(row);
    std::size_t score = 0;
    for (const std::string_view cell : std::set(cells.begin(), cells.end())) {
      if (!reads_as_number(cell) && !cell.ends_with(':'))
        score += holds_loose_number(parse_heading(cell).name) ? 2 : 3;
    }
    return score + (grid_.is_comment(row) ? 0 : 1);
  }

  void find_header(Block& block) const {
    std::size_t best = 0;
    for (std::size_t row = block.start; row < block.first_data; ++row) {
      if (!can_be_header(row)) continue;
      if (row > block.start && can_be_header(row - 1) && is_units_row(row) &&
          !is_units_row(row - 1)) {
        block.header = row - 1;
        break;
      }
      const std::size_t score = header_score(row);
      const bool wins_tie = !numeric_.empty() && (grid_.follows_empty_row(row) ||
                                                  grid_.is_comment(row) || !row_has_digit(row));
      if (score > best || (score == best && wins_tie)) block.header = row;
      best = std::max(best, score);
    }
    if (block.header && *block.header + 1 < block.end && is_units_row(*block.header + 1))
      block.units = *block.header + 1;
  }

  // Another table starts where an empty row is followed by names in the columns of numbers.
  bool starts_table(std::size_t row, std::size_t& next_data) const {
    bool named = false;
    for (next_data = row; next_data < grid_.rows() && !is_data(next_data); ++next_data) {
      const RowTally counts = tally(next_data);
      named |= counts.numbers == 0 && !grid_.is_comment(next_data) && can_be_header(next_data) &&
               (counts.texts >= 3 ||
                (!row_has_digit(next_data) &&
                 (counts.texts == 2 || is_plain_word(filled_cells(next_data).front()))));
    }
    return named && next_data < grid_.rows();
  }

  std::vector<Block> numeric_blocks() const {
    std::vector<Block> blocks(1);
    starts_table(0, blocks[0].first_data);
    for (std::size_t row = blocks[0].first_data + 1; row < grid_.rows(); ++row) {
      if (!grid_.follows_empty_row(row)) continue;
      std::size_t next_data = 0;
      if (starts_table(row, next_data)) {
        blocks.back().end = row;
        blocks.push_back({.start = row, .first_data = next_data});
      }
      row = next_data;
    }
    blocks.back().end = grid_.rows();
    for (Block& block : blocks) find_header(block);
    return blocks;
  }

  Block text_block() const {
    constexpr std::size_t kMostTitleRows = 30;
    Block block{.end = grid_.rows()};
    std::size_t widest = 0;
    for (std::size_t row = 0; row < std::min(kMostTitleRows, grid_.rows()); ++row) {
      if (grid_.is_comment(row)) continue;
      const auto cells = filled_cells(row);
      if (std::none_of(cells.begin(), cells.end(), is_plain_word)) break;
      const bool below_title =
          block.header && cells.size() == widest && is_title(*block.header) && !row_has_digit(row);
      if (cells.size() > widest || below_title) block.header = row;
      widest = std::max(widest, cells.size());
      if (row_has_digit(row) && !is_plain_word(cells.front())) break;
    }
    if (block.header && *block.header + 1 < block.end && widest > 1 &&
        is_units_row(*block.header + 1))
      block.units = *block.header + 1;
    return block;
  }

  bool is_title(std::size_t row) const {
    const std::string_view text = filled_cells(row).front();
    return grid_.follows_empty_row(row + 1) || text.find_first_of(" :") != std::string_view::npos;
  }

  // A closing remark in the columns of numbers, or a row of totals.
  bool is_footer(std::size_t row) const {
    static const std::set<std::string> kTotals = {"total", "totals",  "sum",   "grandtotal",
                                                  "mean",  "average", "stdev", "standarddeviation"};
    const auto cells = filled_cells(row);
    if (grid_.is_comment(row) || kTotals.contains(name_key(cells.front()))) return true;
    const RowTally counts = tally(row);
    return width_ > 1 && counts.texts > 0 && counts.numbers == 0 && is_plain_word(cells.front()) &&
           (cells.size() == 1 || (grid_.separator == Grid::kBlanks && grid_.width(row) != width_));
  }

  void add_body(const Block& block) {
    std::size_t row = block.header ? block.units.value_or(*block.header) + 1 : block.start;
    if (!block.header && !numeric_.empty()) {
      while (row < block.first_data && (tally(row).numbers == 0 || grid_.width(row) != width_))
        ++row;
    }
    std::size_t end = block.end;
    for (; end > row && is_footer(end - 1); --end) {
      if (grid_.is_comment(end - 1)) continue;
      layout_.notes.push_back(fmt::format("line {} ({}) is not a row of data, and was left out",
                                          grid_.line(end - 1),
                                          excerpt(filled_cells(end - 1).front())));
    }
    const auto repeats = [&](std::optional<std::size_t> top) {
      return top && grid_.cell(row, 0) == grid_.cell(*top, 0) && same_cells(row, top);
    };
    for (; row < end; ++row) {
      if (!grid_.is_comment(row) && !repeats(block.header) && !repeats(block.units))
        layout_.body.push_back(static_cast<std::uint32_t>(row));
    }
  }

  const Grid& grid_;
  std::vector<std::size_t> numeric_;
  std::size_t width_ = 0;  ///< Of most rows.
  SheetLayout layout_;
};

}  // namespace

SheetLayout find_layout(const Grid& grid) { return LayoutFinder(grid).find(); }

}  // namespace glassforge
