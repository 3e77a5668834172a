#pragma once

// A command is declared once, and both the command line and Python are made from the declaration.
// NAME_command.cpp defines `Command NAME_command()`; the build lists those files.

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "glassforge/commands/arguments.hpp"
#include "glassforge/core/context.hpp"
#include "glassforge/core/table.hpp"
#include "glassforge/report/chart.hpp"

namespace glassforge::commands {

struct Option {
  enum class Kind {
    flag,
    integer,
    number,
    text,
    formula,  ///< Python may pass a dict or a pymatgen composition.
    path,
    table,      ///< A file, or a pandas frame from Python.
    structure,  ///< A file, or ase.Atoms from Python.
  };
  enum class Count {
    one,
    repeated,  ///< Several words if positional, else the option given several times.
    list,      ///< As repeated, and each value is also split at commas.
  };

  std::string name;  ///< Without dashes in front: "cooling-rate".
  Kind kind = Kind::text;
  std::string help;  ///< With the unit.
  std::string fallback;
  std::vector<std::string> choices;
  Count count = Count::one;
  /// A file of results: its name is checked and claimed before the command runs.
  bool new_file = false;
  bool positional = false;
  bool required = false;
  bool positive = false;
  double minimum = -std::numeric_limits<double>::infinity();
  double maximum = std::numeric_limits<double>::infinity();
};

struct Result {
  /// A command with one table need not name it. A report shows them all.
  std::vector<Table> tables;
  /// What the user should know to read the result: what was assumed, why a cell is empty.
  std::vector<std::string> notes;
  /// Only needed when Arguments::wants_report().
  std::vector<report::Chart> charts;
  /// The final sample of a simulation, for Python.
  std::shared_ptr<const atoms::Frame> structure;
};

struct Command {
  std::string name;  ///< "predict", or two words such as "study run".
  std::string summary;
  std::string example;  ///< A whole command line.
  /// Without those that every command has: threads, seed, report, overwrite and table.
  std::vector<Option> options;
  /// The choices of --table, the default first; empty for a command with one table.
  std::vector<std::string> tables;
  /// How many of them a terminal shows when --table is not given.
  std::size_t terminal_tables = 1;
  Result (*run)(const Arguments&, const Context&) = nullptr;
};

const std::vector<Command>& all_commands();

/// The command's own options, then those that every command has.
std::vector<Option> all_options(const Command& command);

/// Checks the values against the options, runs the command, and writes its report if one is
/// wanted. The chosen table comes first in the result, followed by what a terminal also shows.
Result execute(const Command& command, Values values, Monitor& monitor);

}  // namespace glassforge::commands
