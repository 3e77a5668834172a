#include "glassforge/analysis/curve/lammps_log.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "glassforge/core/text.hpp"

namespace glassforge::analysis {
namespace {

struct ThermoLine {
  std::string_view text;
  std::size_t number;
};

bool follows_the_box(std::string_view column) {
  const std::string name = lowercase(column);
  return name.find("strain") != std::string::npos || name == "lx" || name == "ly" || name == "lz";
}

// A driven length changes by about as much in every row, while one under a barostat wanders. The
// first and last rows may be nearer to their neighbours than the rest are.
bool changes_steadily(std::span<const ThermoLine> rows, std::size_t column) {
  constexpr std::size_t kFewestRows = 8;
  if (rows.size() < kFewestRows) return false;
  const auto at = [&](std::size_t row) {
    return parse_number(split_words(rows[row].text)[column]).value_or(kMissing);
  };
  const double usual = (at(rows.size() - 2) - at(1)) / static_cast<double>(rows.size() - 3);
  for (std::size_t row = 2; row + 1 < rows.size(); ++row) {
    if (!(std::abs(at(row) - at(row - 1) - usual) < 0.5 * std::abs(usual))) return false;
  }
  return true;
}

/// Consecutive runs with the same columns, sample and deformation. The first line is the header.
struct ThermoRuns {
  std::vector<std::string_view> columns;
  std::size_t sample = 0;
  std::optional<std::string> deformed_axes;
  PressureColumns pressures;
  std::vector<ThermoLine> lines;
  /// Where in `lines` each run starts, and each that follows a `change_box`.
  std::vector<std::size_t> starts;
  std::vector<std::size_t> box_steps;

  bool only_shears() const { return deformed_axes == ""; }

  /// For want of `fix deform`, tells the runs that pull from those that equilibrate by their rows.
  /// False if none can be told to pull.
  bool keep_pulling_runs() {
    if (starts.size() == 1) return true;
    if (box_steps.size() > 1) {
      // The last row before the first step is the unloaded sample.
      if (box_steps.front() > 2)
        lines.erase(lines.begin() + 1, lines.begin() + box_steps.front() - 1);
      return true;
    }
    std::vector<ThermoLine> kept = {lines.front()};
    for (std::size_t run = 0; run < starts.size(); ++run) {
      const std::size_t end = run + 1 < starts.size() ? starts[run + 1] : lines.size();
      const auto rows = std::span(lines).subspan(starts[run], end - starts[run]);
      for (std::size_t column = 0; column < columns.size(); ++column) {
        if (!follows_the_box(columns[column]) || !changes_steadily(rows, column)) continue;
        kept.insert(kept.end(), rows.begin(), rows.end());
        break;
      }
    }
    if (kept.size() == 1) return false;
    lines = std::move(kept);
    return true;
  }
};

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

  /// The runs under `fix deform`. If the log shows none, as when it steps the box by `change_box`
  /// or echoes no commands, those that pull in the last table that follows the box.
  std::vector<ThermoRuns> pulls() && {
    std::erase_if(runs_, [](const ThermoRuns& runs) { return runs.lines.size() < 2; });
    if (runs_.empty())
      refuse("{}: has no thermo table; use thermo_style custom with step, the strain and pxx",
             name_);
    const auto deforms = [](const ThermoRuns& runs) { return runs.deformed_axes.has_value(); };
    if (std::any_of(runs_.begin(), runs_.end(), deforms)) {
      std::erase_if(runs_, std::not_fn(deforms));
      return std::move(runs_);
    }
    const auto last = std::find_if(runs_.rbegin(), runs_.rend(), [](const ThermoRuns& runs) {
      return std::any_of(runs.columns.begin(), runs.columns.end(), follows_the_box);
    });
    ThermoRuns& pull = last == runs_.rend() ? runs_.back() : *last;
    if (!pull.keep_pulling_runs()) {
      refuse(
          "{}:{}: shows no `fix deform`, and none of the {} runs from here on strains the box "
          "steadily, so the pull cannot be told from the equilibration; give the log file itself, "
          "or only the pull's rows under one header",
          name_, pull.lines.front().number, pull.starts.size());
    }
    return {std::move(pull)};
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
    } else if (line.starts_with("Minimization stats") && !runs_.empty()) {
      keep_relaxed_row();
    } else if (!in_table_) {
      script_.take(words_);
      box_stepped_ = box_stepped_ || words_[0] == "change_box" || line.starts_with("Changing box");
    } else if (numeric && !ended) {
      refuse(
          "{}:{}: the log stops in the middle of this row; remove it, or wait for the run to write "
          "it",
          name_, line_);
    } else if (numeric && words_.size() == runs_.back().columns.size()) {
      runs_.back().lines.push_back({line, line_});
    } else if (numeric && words_.size() > 1 &&
               std::all_of(words_.begin(), words_.end(), parse_number) && !script_.prints()) {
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
    const std::optional<std::string> axes = script_.deformed_axes();
    if (runs_.empty() || runs_.back().columns != words_ ||
        runs_.back().sample != script_.sample() || runs_.back().deformed_axes != axes) {
      runs_.push_back({words_, script_.sample(), axes, script_.pressures(), {{line, line_}}});
    }
    ThermoRuns& runs = runs_.back();
    runs.starts.push_back(runs.lines.size());
    if (std::exchange(box_stepped_, false)) runs.box_steps.push_back(runs.lines.size());
  }

  // In a quasi-static pull, the rows on the way to each minimum are no points of the curve.
  void keep_relaxed_row() {
    std::vector<ThermoLine>& lines = runs_.back().lines;
    const std::size_t start = runs_.back().starts.back();
    if (lines.size() > start) lines.erase(lines.begin() + start, lines.end() - 1);
  }

  const std::string& name_;
  std::size_t line_ = 0;
  std::vector<std::string_view> words_;
  bool header_is_next_ = false;
  bool in_table_ = false;
  bool box_stepped_ = false;
  LammpsScript script_;
  std::vector<ThermoRuns> runs_;
};

// For each sample, the place of its longest pull, or of equals the last. Shear counts only in a log
// that has nothing else.
std::vector<std::size_t> longest_pulls(const std::vector<ThermoRuns>& pulls) {
  std::vector<std::size_t> longest;
  for (std::size_t at = 0; at < pulls.size(); ++at) {
    if (pulls[at].only_shears()) continue;
    if (longest.empty() || pulls[longest.back()].sample != pulls[at].sample) longest.push_back(at);
    if (pulls[at].lines.size() >= pulls[longest.back()].lines.size()) longest.back() = at;
  }
  if (longest.empty()) longest.push_back(0);
  return longest;
}

Sheet thermo_sheet(const ThermoRuns& runs, std::string name) {
  Grid grid;
  grid.separator = Grid::kBlanks;
  std::vector<std::string_view> words;
  std::string_view previous;
  for (const ThermoLine& line : runs.lines) {
    // A run starts with the row on which the last one ended.
    if (line.text == std::exchange(previous, line.text)) continue;
    split_words(line.text, words);
    for (const std::string_view word : words) grid.add_cell(word);
    grid.end_row(line.number);
  }
  return {std::move(grid), std::move(name)};
}

}  // namespace

bool is_lammps_log(std::string_view text) {
  const std::string_view start = text.substr(0, 1 << 16);
  return start.starts_with("LAMMPS (") ||
         start.find("\nPer MPI rank memory") != std::string_view::npos ||
         start.find("\nLoop time of ") != std::string_view::npos ||
         start.find("\nthermo_style") != std::string_view::npos || start.starts_with("units ");
}

std::vector<LammpsPull> read_lammps_pulls(std::string_view text, const std::string& name,
                                          std::optional<std::size_t> number) {
  const std::vector<ThermoRuns> pulls = LogScanner(text, name).pulls();
  if (number && (*number < 1 || *number > pulls.size()))
    refuse("{}: its pulls go by the numbers 1 to {}", name, pulls.size());
  const std::vector<std::size_t> chosen = number ? std::vector{*number - 1} : longest_pulls(pulls);
  std::vector<LammpsPull> measured;
  for (const std::size_t at : chosen) {
    const ThermoRuns& pull = pulls[at];
    if (pull.only_shears()) {
      refuse("{}:{}: this run shears the box, and only tension and compression are measured", name,
             pull.lines.front().number);
    }
    const std::string own_name = pulls.size() > 1 ? fmt::format("{}#{}", name, at + 1) : name;
    measured.push_back({thermo_sheet(pull, own_name), pull.pressures});
    std::string& note = measured.back().note;
    const std::string lines =
        fmt::format("lines {} to {}", pull.lines[1].number, pull.lines.back().number);
    if (pulls.size() > 1)
      note = fmt::format("{}: pull {} of {}, in {}", own_name, at + 1, pulls.size(), lines);
    if (!number && chosen.size() < pulls.size())
      note += fmt::format(
          "; only each sample's longest is measured, unless you name one, as in {}#1", name);
    if (!pull.deformed_axes && pull.starts.size() > 1)
      note = fmt::format("{}: shows no `fix deform`; the pull was found in {}", name, lines);
  }
  return measured;
}

}  // namespace glassforge::analysis
