#include "glassforge/core/reading/grid.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "glassforge/core/limits.hpp"
#include "glassforge/core/reading/written_number.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge {
namespace {

constexpr std::size_t kMostCellBytes = std::size_t{1} << 31;
constexpr std::size_t kSampledLines = 600;

bool ends_line(char c) { return c == '\n' || c == '\r'; }

std::size_t line_end(std::string_view text, std::size_t from) {
  return std::find_if(text.begin() + from, text.end(), ends_line) - text.begin();
}

// Jumps to the last line ending within reach, and so reads little of the text.
void refuse_long_lines(std::string_view text, std::string_view name) {
  for (std::size_t at = 0; text.size() - at > kLongestLineBytes;) {
    const std::size_t end = text.substr(at, kLongestLineBytes + 1).find_last_of("\r\n");
    if (end == std::string_view::npos) {
      refuse("{}:{}: the line is longer than the limit of {} MB", name,
             std::count(text.begin(), text.begin() + at, '\n') + 1, kLongestLineBytes >> 20);
    }
    at += end + 1;
  }
}

// "#1" and a spreadsheet's errors are values, and "#," starts a header.
bool is_comment_line(std::string_view line) {
  const bool is_rule = line.find_first_not_of("-=|:+ ") == std::string_view::npos &&
                       line.find("---") != std::string_view::npos;
  if (is_rule || line.starts_with("```")) return true;
  if (!line.starts_with('#')) return false;
  for (const char* error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}) {
    if (line.starts_with(error)) return false;
  }
  return line.size() == 1 ||
         std::string_view("0123456789,;\t").find(line[1]) == std::string_view::npos;
}

std::string outside_quotes(std::string_view line) {
  std::string bare;
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') quoted = !quoted;
    if (!quoted) bare += c;
  }
  return bare;
}

std::vector<std::string> sample_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < text.size() && lines.size() < kSampledLines;) {
    const std::size_t end = line_end(text, at);
    const std::string_view line = text.substr(at, end - at);
    if (!trim(line).empty() && !is_comment_line(trim(line))) lines.push_back(outside_quotes(line));
    at = end + 1;
  }
  return lines;
}

// False for "0,1;0,2" and "Cu50Zr50 85,5", whose commas all stand inside numbers.
bool has_separating_comma(std::string line) {
  std::replace_if(
      line.begin(), line.end(), [](char c) { return c == ';' || c == '|'; }, ' ');
  const std::vector<std::string_view> words = split_words(line);
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    if (word.find(',') == std::string_view::npos) return false;
    return words.size() == 1 || word.ends_with(',') || word.starts_with(',') ||
           !parse_written_number(word);
  });
}

struct Dialect {
  char separator = Grid::kNoSeparator;
  std::size_t width = 1;
  std::size_t lines_of_that_width = 0;
};

Dialect commonest_width(const std::vector<std::string>& lines, char separator) {
  std::map<std::size_t, std::size_t> counts;
  Dialect best{.separator = separator};
  for (const std::string& line : lines) {
    const std::size_t width =
        separator == Grid::kBlanks ? split_words(line).size() : split(line, separator).size();
    if (++counts[width] >= best.lines_of_that_width) best = {separator, width, counts[width]};
  }
  return best;
}

// Words are columns if numbers stand among them, or under a header; "Cu50 Zr50" is one formula.
bool words_are_columns(const std::vector<std::string>& lines, const Dialect& words) {
  const bool common =
      words.lines_of_that_width > 4 || 2 * words.lines_of_that_width >= lines.size();
  if (words.width < 2 || !common) return false;
  const auto with_number = std::count_if(lines.begin(), lines.end(), [&](const std::string& line) {
    const auto pieces = split_words(line);
    return pieces.size() == words.width &&
           std::any_of(pieces.begin(), pieces.end(), parse_written_number);
  });
  if (2 * static_cast<std::size_t>(with_number) >= words.lines_of_that_width) return true;
  const std::string& first = lines.front();
  return words.lines_of_that_width == lines.size() &&
         first.find_first_of("0123456789") == std::string::npos &&
         split_words(first).front().size() > 3;
}

Dialect find_dialect(std::string_view text) {
  const std::vector<std::string> lines = sample_lines(text);
  char best = Grid::kNoSeparator;
  std::size_t most_lines = 0;
  for (const char separator : {'\t', ';', ',', '|'}) {
    const std::size_t count =
        std::count_if(lines.begin(), lines.end(), [&](const std::string& line) {
          return line.find(separator) != std::string::npos &&
                 (separator != ',' || has_separating_comma(line));
        });
    if (count > most_lines) best = separator;
    most_lines = std::max(most_lines, count);
  }
  const Dialect words = commonest_width(lines, Grid::kBlanks);
  const bool columns_of_words = words_are_columns(lines, words);
  const bool in_most_lines =
      2 * most_lines >= (columns_of_words ? words.lines_of_that_width + 1 : lines.size());
  if (most_lines == 0 || !in_most_lines) return columns_of_words ? words : Dialect{};
  const Dialect marked = commonest_width(lines, best);
  const bool aligned_by_tabs = best == '\t' && columns_of_words &&
                               words.lines_of_that_width > marked.lines_of_that_width + 1;
  return aligned_by_tabs ? words : marked;
}

class CellSplitter {
 public:
  CellSplitter(std::string_view text, std::string_view name) : text_(text), name_(name) {
    refuse_long_lines(text_, name_);
    if (text_.starts_with("sep=") && line_end(text_, 0) == 5) {
      dialect_.separator = text_[4];
      at_ = 5;
    } else {
      dialect_ = find_dialect(text_);
    }
    grid_.separator = dialect_.separator;
    grid_.open_ended = !text_.empty() && !ends_line(text_.back());
    grid_.reserve(text_.size());
  }

  Grid split_all() && {
    for (; at_ < text_.size(); ++line_) {
      const std::size_t first_line = line_;
      const std::size_t end = line_end(text_, at_);
      const std::string_view line = trim(text_.substr(at_, end - at_));
      const bool comment = is_comment_line(line);
      if (comment) {
        add_comment(trim(line.substr(std::min(line.find_first_not_of("#`"), line.size()))));
      } else if (dialect_.separator == Grid::kBlanks) {
        add_words(line);
      } else {
        add_separated_cells();
      }
      at_ = std::max(at_, end);
      grid_.end_row(first_line, comment);
      at_ += text_.substr(at_, 2) == "\r\n" ? 2 : 1;
    }
    return std::move(grid_);
  }

 private:
  void add_comment(std::string_view line) {
    if (dialect_.separator == Grid::kBlanks ||
        line.find(dialect_.separator) == std::string_view::npos) {
      add_words(line);
      return;
    }
    for (const std::string_view cell : split(line, dialect_.separator)) grid_.add_cell(cell);
  }

  // A line with too many words has blanks inside its cells: "stress (GPa)", "Cu50 Zr50".
  void add_words(std::string_view line) {
    split_words(line, words_);
    join_words_while([](std::string_view left, std::string_view) {
      return left.starts_with('"') && (left.size() == 1 || !left.ends_with('"'));
    });
    if (words_.size() > dialect_.width) {
      join_words_while([](std::string_view, std::string_view right) {
        return right[0] == '(' || right[0] == '[';
      });
    }
    if (words_.size() > dialect_.width) {
      const std::vector<std::string_view> apart = words_;
      join_words_while([](std::string_view left, std::string_view right) {
        const char* gap = left.data() + left.size();
        return gap + 1 == right.data() && *gap == ' ';
      });
      if (words_.size() != dialect_.width) words_ = apart;
    }
    for (const std::string_view word : words_) {
      const bool quoted = word.size() >= 2 && word.starts_with('"') && word.ends_with('"');
      grid_.add_cell(quoted ? word.substr(1, word.size() - 2) : word);
    }
  }

  template <typename Belong>
  void join_words_while(Belong belong_together) {
    std::size_t kept = 0;
    for (const std::string_view word : words_) {
      if (kept > 0 && belong_together(words_[kept - 1], word)) {
        words_[kept - 1] = std::string_view(words_[kept - 1].data(), word.data() + word.size());
      } else {
        words_[kept++] = word;
      }
    }
    words_.resize(kept);
  }

  void add_separated_cells() {
    while (true) {
      while (at_ < text_.size() && text_[at_] == ' ') ++at_;
      const bool quoted = at_ < text_.size() && text_[at_] == '"';
      if (quoted) read_quoted();
      const std::size_t start = at_;
      while (at_ < text_.size() && !is_separator(text_[at_]) && !ends_line(text_[at_])) ++at_;
      const std::string_view bare = text_.substr(start, at_ - start);
      grid_.add_cell(trim(quoted ? unquoted_.append(bare) : bare));
      if (at_ == text_.size() || ends_line(text_[at_])) return;
      ++at_;
    }
  }

  bool is_separator(char c) const { return c == dialect_.separator && c != Grid::kNoSeparator; }

  void read_quoted() {
    unquoted_.clear();
    do {
      const std::size_t close = text_.find('"', at_ + 1);
      if (close == std::string_view::npos) {
        refuse("{}:{}: a quotation mark is never closed; is the file cut short?", name_, line_);
      }
      unquoted_ += text_.substr(at_ + 1, close - at_);
      at_ = close + 1;
    } while (at_ < text_.size() && text_[at_] == '"');
    unquoted_.pop_back();
    const std::size_t breaks = std::count(unquoted_.begin(), unquoted_.end(), '\n');
    // Two stray marks would otherwise swallow the rows between them.
    if (breaks > 0 && at_ < text_.size() && !is_separator(text_[at_]) && !ends_line(text_[at_])) {
      refuse("{}:{}: a quotation mark is not closed on this line", name_, line_);
    }
    line_ += breaks;
  }

  std::string_view text_;
  std::string_view name_;
  Dialect dialect_;
  Grid grid_;
  std::size_t at_ = 0;
  std::size_t line_ = 1;
  std::vector<std::string_view> words_;
  std::string unquoted_;
};

}  // namespace

void Grid::add_cell(std::string_view text) {
  if (cell_ends_.size() > kMostTableCells || bytes_.size() + text.size() > kMostCellBytes) {
    refuse("the table is larger than the limit of {} cells or {} MB", kMostTableCells,
           kMostCellBytes >> 20);
  }
  bytes_ += text;
  cell_ends_.push_back(static_cast<std::uint32_t>(bytes_.size()));
}

void Grid::add_number(double value) {
  std::string text = std::isnan(value) ? "" : fmt::to_string(value);
  // A fourth decimal keeps 1.234 from being taken for thousands.
  if (const auto written = parse_written_number(text); written && written->ambiguous) text += '0';
  add_cell(text);
}

void Grid::end_row(std::size_t line, bool comment) {
  const std::uint32_t first_cell = rows_.back().end;
  const bool empty = cell_ends_[first_cell] == bytes_.size();
  if (empty) {
    cell_ends_.resize(first_cell + 1);
  } else {
    rows_.push_back({static_cast<std::uint32_t>(cell_ends_.size() - 1),
                     static_cast<std::uint32_t>(line), comment, after_empty_row_});
  }
  after_empty_row_ = empty;
}

Grid split_into_cells(std::string_view text, std::string_view name) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.substr(0, 256).find('\0') != std::string_view::npos) {
    refuse("{}: is not UTF-8 text; save the table as xlsx, or as CSV in UTF-8", name);
  }
  return CellSplitter(text, name).split_all();
}

}  // namespace glassforge
