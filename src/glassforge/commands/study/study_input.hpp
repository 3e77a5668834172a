#pragma once

// What the study commands share.

#include <string>
#include <vector>

#include "glassforge/commands/command.hpp"
#include "glassforge/core/reading/sheet.hpp"
#include "glassforge/lab/study/study_folder.hpp"

namespace glassforge::commands {

/// The required positional option "folder".
Option study_folder_option();

/// Reads a table of formulas as `predict --input` does.
std::vector<Composition> read_formula_table(const Sheet& sheet, std::vector<std::string>& notes);

/// The table of samples, with only the main columns shown in a terminal.
Table samples_for_people(Table samples);

/// How many samples have each status, with the reasons for any that failed.
std::vector<std::string> describe_outcomes(const Table& samples);

}  // namespace glassforge::commands
