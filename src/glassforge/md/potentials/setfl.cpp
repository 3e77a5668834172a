// The DYNAMO setfl format, as LAMMPS's eam/alloy and eam/fs styles read it: three comment lines,
// the elements, the grids, then for each element a heading, F(rho) and its densities, then r phi(r)
// for each pair. Every table starts on a new line.

#include <algorithm>
#include <cctype>

#include "glassforge/core/chemistry/elements.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/md/potentials/potential.hpp"

namespace glassforge::md {
namespace {

constexpr std::size_t kLargestPotentialBytes = std::size_t{1} << 29;
constexpr std::int64_t kMostSetflElements = 64;
constexpr std::int64_t kMostTablePoints = 10'000'000;
constexpr double kLongestCutoff_A = 30;

/// Fortran writes 1.5D-03, and drops the letter from an exponent of three digits: 1.5-103.
std::optional<double> parse_fortran_number(std::string_view word) {
  if (const auto value = parse_number(word)) return value;
  std::string text = lowercase(word);
  std::replace(text.begin(), text.end(), 'd', 'e');
  const std::size_t sign = text.find_last_of("+-");
  if (text.size() > 4 && sign == text.size() - 4 && text[sign - 1] != 'e') text.insert(sign, "e");
  return parse_number(text);
}

/// Walks the lines that hold something other than a comment.
class SetflLines {
 public:
  explicit SetflLines(const Path& path, int comment_lines = 3) : reader_(path) {
    for (int line = 0; line < comment_lines; ++line) reader_.next();
    advance();
  }

  const LineReader& reader() const { return reader_; }
  /// Empty at the end of the file.
  const std::vector<std::string_view>& words() const { return words_; }

  void advance() {
    words_.clear();
    while (words_.empty()) {
      const auto line = reader_.next();
      if (!line) return;
      split_words(line->substr(0, line->find('#')), words_);
    }
  }

  double number(std::size_t word, std::string_view what) const {
    if (word >= words_.size()) reader_.refuse("{} is missing; is the file cut short?", what);
    const auto value = parse_fortran_number(words_[word]);
    if (!value) reader_.refuse("expected {}, found {}", what, excerpt(words_[word]));
    return *value;
  }

  double positive(std::size_t word, std::string_view what) const {
    const double value = number(word, what);
    if (value <= 0) reader_.refuse("{} is {}, but must be positive", what, value);
    return value;
  }

  std::size_t points(std::size_t word) const {
    const double count = number(word, "the number of points in a table");
    if (count < 6 || count > kMostTablePoints || count != static_cast<std::int64_t>(count)) {
      reader_.refuse("a table of {} points; it must have 6 to {}", count, kMostTablePoints);
    }
    return static_cast<std::size_t>(count);
  }

  /// What is left of the table's last line is dropped.
  std::vector<double> table(std::size_t points, const std::string& what) {
    const std::string value_of = "a value of " + what;
    std::vector<double> values;
    while (values.size() < points) {
      if (words_.empty()) {
        reader_.refuse("the file ends after {} of the {} values of {}; fetch a whole copy",
                       values.size(), points, what);
      }
      for (std::size_t word = 0; word < words_.size() && values.size() < points; ++word) {
        values.push_back(number(word, value_of));
      }
      advance();
    }
    return values;
  }

 private:
  LineReader reader_;
  std::vector<std::string_view> words_;
};

struct SetflGrids {
  std::size_t density_points;
  double density_step;
  std::size_t distance_points;
  double distance_step;
  double cutoff_A;
};

SetflGrids read_grids(SetflLines& lines) {
  const SetflGrids grids{lines.points(0), lines.positive(1, "the density step"), lines.points(2),
                         lines.positive(3, "the distance step"), lines.positive(4, "the cutoff")};
  if (grids.cutoff_A > kLongestCutoff_A) {
    lines.reader().refuse("a cutoff of {} Å; the limit is {} Å", grids.cutoff_A, kLongestCutoff_A);
  }
  // Such a file has the shape of eam/fs, but its densities start below zero.
  if (lines.words().size() > 5 && parse_fortran_number(lines.words()[5])) {
    lines.reader().refuse(
        "a sixth number marks an eam/he file; only eam/alloy and eam/fs are read");
  }
  lines.advance();
  return grids;
}

/// More numbers would be the tables of another style, such as eam/cd or adp.
void require_no_more_tables(const SetflLines& lines) {
  if (lines.words().empty() || !parse_fortran_number(lines.words()[0])) return;
  lines.reader().refuse("{} follows the last table; only eam/alloy and eam/fs files can be read",
                        excerpt(lines.words()[0]));
}

std::vector<std::string> read_setfl_symbols(SetflLines& lines) {
  const auto& words = lines.words();
  if (words.empty()) {
    refuse("{}: has {} lines, too few for a potential; fetch a whole copy, with LF or CRLF endings",
           lines.reader().path().string(), lines.reader().line_number());
  }
  const auto count = parse_integer(words[0]);
  if (!count || *count < 1 || *count > kMostSetflElements || *count != std::ssize(words) - 1) {
    lines.reader().refuse(
        "expected the number of elements (up to {}) and their symbols, such as '2 Cu Zr', after "
        "three comment lines; only eam/alloy and eam/fs files can be read",
        kMostSetflElements);
  }
  std::vector<std::string> symbols;
  for (std::size_t word = 1; word < words.size(); ++word) {
    std::string symbol = lowercase(words[word]);
    symbol[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(symbol[0])));
    if (std::find(symbols.begin(), symbols.end(), symbol) != symbols.end()) {
      lines.reader().refuse("{} is listed twice", excerpt(symbol));
    }
    symbols.push_back(symbol);
  }
  lines.advance();
  return symbols;
}

Potential read_setfl_as(SetflLines& lines, bool finnis_sinclair) {
  Potential potential;
  potential.density_depends_on_host = finnis_sinclair;
  potential.symbols = read_setfl_symbols(lines);
  const SetflGrids grids = read_grids(lines);
  potential.cutoff_A = grids.cutoff_A;

  const std::size_t species = potential.species();
  const auto distance_table = [&](const std::string& what) {
    return Spline(lines.table(grids.distance_points, what), grids.distance_step);
  };
  for (const std::string& symbol : potential.symbols) {
    const double number = lines.number(0, "the atomic number of " + symbol);
    if (number < 0 || number > 200 || number != static_cast<int>(number)) {
      lines.reader().refuse(
          "expected the atomic number of {}, found {}; a table above is too long "
          "or too short",
          symbol, number);
    }
    potential.masses_amu.push_back(lines.positive(1, "the mass of " + symbol));
    lines.advance();
    potential.embedding_tables.emplace_back(
        lines.table(grids.density_points, "the embedding energy of " + symbol), grids.density_step);
    for (std::size_t host = 0; host < (finnis_sinclair ? species : 1); ++host) {
      potential.density_tables.push_back(distance_table("the density of " + symbol));
    }
  }
  for (std::size_t a = 0; a < species; ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      potential.scaled_pair_tables.push_back(distance_table(
          fmt::format("the {}-{} pair energy", potential.symbols[a], potential.symbols[b])));
    }
  }
  require_no_more_tables(lines);
  return potential;
}

/// The older format of one element: a comment, its heading, the grids, then the tables.
bool is_funcfl(const Path& path) {
  SetflLines lines(path, 2);
  for (int line = 0; line < 2; ++line, lines.advance()) {
    const auto& words = lines.words();
    const auto numbers = std::count_if(words.begin(), words.end(), parse_fortran_number);
    if (numbers != std::ssize(words) || numbers < (line == 0 ? 5 : 1)) return false;
  }
  return true;
}

Potential read_funcfl(const Path& path) {
  SetflLines lines(path, 1);
  const double number = lines.number(0, "the atomic number");
  if (number < 1 || number > kElementCount) lines.reader().refuse("{} is no atomic number", number);
  Potential potential{.symbols = {std::string(Element(static_cast<int>(number)).symbol())},
                      .masses_amu = {lines.positive(1, "the mass")}};
  lines.advance();
  const SetflGrids grids = read_grids(lines);
  potential.cutoff_A = grids.cutoff_A;
  const auto embedding = lines.table(grids.density_points, "the embedding energy");
  auto pair = lines.table(grids.distance_points, "the effective charge");
  const auto density = lines.table(grids.distance_points, "the density");
  require_no_more_tables(lines);

  // The format's own rounding of a hartree and a bohr. LAMMPS leaves out each table's last point.
  for (double& charge : pair) charge *= 27.2 * 0.529 * charge;
  const auto but_last = [](std::span<const double> all) { return all.first(all.size() - 1); };
  potential.embedding_tables = {{but_last(embedding), grids.density_step}};
  potential.density_tables = {{but_last(density), grids.distance_step}};
  potential.scaled_pair_tables = {{but_last(pair), grids.distance_step}};
  return potential;
}

/// Nothing in the header tells eam/fs from eam/alloy, but only one of them fits the tables. Of two
/// failures, the one that read further has the real cause.
Potential read_either_style(const Path& path) {
  SetflLines as_alloy(path);
  try {
    return read_setfl_as(as_alloy, false);
  } catch (const InputError& alloy_fault) {
    SetflLines as_fs(path);
    try {
      return read_setfl_as(as_fs, true);
    } catch (const InputError&) {
      if (as_fs.reader().line_number() > as_alloy.reader().line_number()) throw;
      throw InputError(alloy_fault);
    }
  }
}

}  // namespace

Potential read_setfl(const Path& path) {
  const std::string checksum = sha256(read_file(path, kLargestPotentialBytes));
  Potential potential = is_funcfl(path) ? read_funcfl(path) : read_either_style(path);
  potential.name = path.filename().string();
  potential.checksum = checksum;
  return potential;
}

}  // namespace glassforge::md
