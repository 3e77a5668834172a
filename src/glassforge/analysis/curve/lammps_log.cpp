#include "glassforge/analysis/curve/lammps_log.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "glassforge/core/text.hpp"

namespace glassforge::analysis {
namespace {

struct ThermoLine {
  std::string_view text;
  std::size_t number;
};

/// What the commands that a log echoes do to the box.
class BoxCommands {
 public:
  void take(std::span<const std::string_view> words) {
    const std::string_view command = words[0];
    if (command == "clear") *this = {};
    if (command == "unfix" && words.size() == 2) fixes_.erase(words[1]);
    // A restart file brings boundaries that the log does not show.
    if (command == "read_restart") open_axes_ = "xyz";
    if (command == "dimension" && words.back() == "2") flat_ = true;
    const auto boundary = std::find(words.begin(), words.end(), "boundary");
    if ((command == "boundary" || command == "change_box") && words.end() - boundary > 3) {
      open_axes_.clear();
      for (int axis = 0; axis < 3; ++axis) {
        if (boundary[axis + 1] != "p") open_axes_ += "xyz"[axis];
      }
    }
    if (command == "fix" && words.size() > 3) fixes_[words[1]] = {words[3], axes_named(words)};
  }

  bool deforms() const { return axes_under({"deform"}).has_value(); }
  bool only_shears() const { return axes_under({"deform"}) == ""; }

  /// Those that are periodic and under no barostat, if the log tells.
  std::string held_axes() const {
    const auto barostat = axes_under({"npt", "nph", "press/", "deform/pressure"});
    if (!deforms() || (!barostat && !axes_under({"nvt", "nve"}))) return "";
    const std::string free = barostat.value_or("") + open_axes_ + (flat_ ? "z" : "");
    std::string held = "xyz";
    std::erase_if(held, [&](char axis) { return free.find(axis) != std::string::npos; });
    return held;
  }

 private:
  struct Fix {
    std::string_view style;
    std::string axes;
  };

  static std::string axes_named(std::span<const std::string_view> words) {
    std::string axes;
    for (std::size_t at = 4; at < words.size(); ++at) {
      const std::string_view word = words[at];
      if (word == "iso" || word == "aniso" || word == "tri") axes += "xyz";
      if ((word == "x" || word == "y" || word == "z") && words[at - 1] != "remap") axes += word;
    }
    return axes;
  }

  /// Nothing if no fix has one of these styles.
  std::optional<std::string> axes_under(std::initializer_list<std::string_view> styles) const {
    std::optional<std::string> axes;
    for (const auto& [id, fix] : fixes_) {
      for (const std::string_view style : styles) {
        if (fix.style.find(style) != std::string_view::npos) axes = axes.value_or("") + fix.axes;
      }
    }
    return axes;
  }

  std::map<std::string_view, Fix> fixes_;
  std::string open_axes_;
  bool flat_ = false;
};

/// Consecutive runs with the same columns. The first line is the header.
struct ThermoRuns {
  std::vector<std::string_view> columns;
  bool deforming = false;
  std::vector<ThermoLine> lines;
  bool only_shears = false;
  std::string held_axes;

  bool follows_the_box() const {
    return std::any_of(columns.begin(), columns.end(), [](std::string_view column) {
      const std::string name = lowercase(column);
      return name.find("strain") != std::string::npos || name == "lx" || name == "ly" ||
             name == "lz";
    });
  }
};

struct ScaledPressure {
  char axis = 0;
  double factor = 1;
};

// Only products such as -pxx/10000 and (-1.0e-4*pzz).
std::optional<ScaledPressure> parse_scaled_pressure(std::string formula) {
  if (formula.find("/(") != std::string::npos) return {};
  std::erase_if(formula, [](char c) {
    return std::string_view("\"'() \t").find(c) != std::string_view::npos;
  });
  ScaledPressure scaled;
  for (std::size_t at = 0; at < formula.size();) {
    const std::size_t end = std::min(formula.find_first_of("*/", at), formula.size());
    const bool divides = at > 0 && formula[at - 1] == '/';
    std::string_view term = std::string_view(formula).substr(at, end - at);
    if (term.starts_with('-')) {
      scaled.factor = -scaled.factor;
      term.remove_prefix(1);
    }
    if ((term == "pxx" || term == "pyy" || term == "pzz") && scaled.axis == 0 && !divides) {
      scaled.axis = term[1];
    } else if (const auto number = parse_number(term); number && *number != 0) {
      scaled.factor *= divides ? 1 / *number : *number;
    } else {
      return {};
    }
    at = end + 1;
  }
  if (scaled.axis == 0) return {};
  return scaled;
}

// Any other multiple is the user's own correction, as for the vacuum around a wire.
bool is_change_of_unit(double to_GPa) {
  const double decades = std::log10(std::abs(to_GPa));
  return std::abs(decades - 3 * std::round(decades / 3)) < 0.01 || std::abs(decades + 4) < 0.01;
}

class LogScanner {
 public:
  LogScanner(std::string_view text, const std::string& name) : name_(name) {
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t end = std::min(text.find('\n', at), text.size());
      ++line_;
      scan(trim(text.substr(at, end - at)), end < text.size());
      at = end + 1;
    }
  }

  const ThermoRuns& pull() const {
    if (runs_.empty())
      refuse("{}: has no thermo table; use thermo_style custom with step, the strain and pxx",
             name_);
    const auto rank = [](const ThermoRuns& runs) {
      return std::pair(runs.deforming, runs.deforming ? runs.lines.size() : runs.follows_the_box());
    };
    // The last of the likeliest.
    return *std::max_element(runs_.rbegin(), runs_.rend(),
                             [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  }

  std::size_t pulls() const {
    return std::count_if(runs_.begin(), runs_.end(),
                         [](const ThermoRuns& runs) { return runs.deforming; });
  }

  PressureColumns pressures() const {
    static const std::map<std::string, std::string, std::less<>> kPressureUnits = {
        {"metal", "bar"}, {"real", "atm"}, {"si", "Pa"}, {"electron", "Pa"}};
    const auto unit = kPressureUnits.find(unit_style_);
    PressureColumns columns;
    const std::string& held = pull().held_axes;
    for (const auto& [title, scaled] : scaled_) {
      PressureColumn& column = columns[title] = {.axis = scaled.axis};
      if (unit == kPressureUnits.end()) continue;
      const double to_GPa = -unit_named(unit->second).scale / scaled.factor;
      if (std::abs(scaled.factor) != 1 && !is_change_of_unit(to_GPa)) continue;
      column.to_GPa = to_GPa;
      column.sides_held = held.find_first_not_of(scaled.axis) != std::string::npos;
    }
    return columns;
  }

 private:
  void scan(std::string_view line, bool ended) {
    split_words(line.substr(0, line.find('#')), words_);
    if (words_.empty()) return;
    const bool numeric = parse_number(words_[0]).has_value();
    if (!numeric && !line.starts_with("WARNING") && (words_[0] == "Step" || header_is_next_)) {
      start_table(line);
    } else if (line.starts_with("Per MPI rank memory") || line.starts_with("Memory usage per")) {
      header_is_next_ = true;
    } else if (line.starts_with("Loop time") || line.starts_with("ERROR")) {
      in_table_ = false;
    } else if (!in_table_) {
      note_command(line);
    } else if (numeric && !ended) {
      refuse(
          "{}:{}: the log stops in the middle of this row; remove it, or wait for the run to write "
          "it",
          name_, line_);
    } else if (numeric && words_.size() == runs_.back().columns.size()) {
      runs_.back().lines.push_back({line, line_});
    } else if (numeric && words_.size() > 1 &&
               std::all_of(words_.begin(), words_.end(), parse_number) && !prints_) {
      refuse("{}:{}: has {} values where the thermo table has {} columns", name_, line_,
             words_.size(), runs_.back().columns.size());
    }
  }

  void start_table(std::string_view line) {
    header_is_next_ = false;
    if (line.starts_with("---"))
      refuse("{}:{}: thermo output in the multi or yaml style is not read; use thermo_style custom",
             name_, line_);
    in_table_ = true;
    const bool deforming = box_.deforms();
    if (new_sample_ || runs_.back().columns != words_ || runs_.back().deforming != deforming) {
      runs_.push_back({words_, deforming, {{line, line_}}, box_.only_shears(), box_.held_axes()});
    }
    new_sample_ = false;
  }

  void note_command(std::string_view line) {
    const std::string_view command = words_[0];
    if (command == "units" && words_.size() == 2) unit_style_ = words_[1];
    if (line.starts_with("Unit style")) unit_style_ = words_.back();
    if (command == "clear") new_sample_ = true;
    box_.take(words_);
    if (words_.size() < 4) return;
    if (command == "fix" && words_[3] == "print") prints_ = true;
    if (command == "variable" && words_[2] == "equal") {
      const std::string title = "v_" + lowercase(words_[1]);
      scaled_.erase(title);
      const auto scaled =
          parse_scaled_pressure({words_[3].data(), words_.back().data() + words_.back().size()});
      if (scaled) scaled_[title] = *scaled;
    }
  }

  const std::string& name_;
  std::size_t line_ = 0;
  std::vector<std::string_view> words_;
  bool header_is_next_ = false;
  bool in_table_ = false;
  /// `fix print` may put rows of its own between the thermo rows.
  bool prints_ = false;
  std::string_view unit_style_;
  BoxCommands box_;
  bool new_sample_ = true;
  std::map<std::string, ScaledPressure> scaled_ = {{"pxx", {'x'}}, {"pyy", {'y'}}, {"pzz", {'z'}}};
  std::vector<ThermoRuns> runs_;
};

}  // namespace

bool is_lammps_log(std::string_view text) {
  const std::string_view start = text.substr(0, 1 << 16);
  return start.starts_with("LAMMPS (") ||
         start.find("\nPer MPI rank memory") != std::string_view::npos ||
         start.find("\nLoop time of ") != std::string_view::npos ||
         start.find("\nthermo_style") != std::string_view::npos || start.starts_with("units ");
}

LammpsPull read_lammps_pull(std::string_view text, const std::string& name) {
  const LogScanner scanner(text, name);
  const ThermoRuns& pull = scanner.pull();
  if (pull.only_shears) {
    refuse("{}:{}: this run shears the box, and only tension and compression are measured", name,
           pull.lines.front().number);
  }
  std::vector<std::string> notes;
  if (scanner.pulls() > 1) {
    notes.push_back(
        fmt::format("{}: of its {} separate pulls, only the one in lines {} to {} was measured; "
                    "LAMMPS's `log` command gives each its own file",
                    name, scanner.pulls(), pull.lines.front().number, pull.lines.back().number));
  }
  Grid grid;
  grid.separator = Grid::kBlanks;
  std::vector<std::string_view> words;
  for (const ThermoLine& line : pull.lines) {
    split_words(line.text, words);
    for (const std::string_view word : words) grid.add_cell(word);
    grid.end_row(line.number);
  }
  return {Sheet(std::move(grid), name), scanner.pressures(), std::move(notes)};
}

}  // namespace glassforge::analysis
