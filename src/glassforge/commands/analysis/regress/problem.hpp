#pragma once

#include "glassforge/commands/analysis/regress/regress_sheet.hpp"

namespace glassforge::commands {

struct RegressProblem {
  /// Holds every column of numbers in the sheet.
  learn::RegressionTask task;
  std::vector<std::string> names;
  /// The columns that statistics and correlations describe.
  std::vector<std::size_t> described;
  std::vector<std::string> notes;
};

/// Decides which columns and rows take part, and says why the others do not.
RegressProblem pose_regression(const Sheet& sheet, const RegressRequest& request,
                               std::uint64_t seed);

std::string list_names(const RegressProblem& problem, std::span<const std::size_t> columns);

/// The paper's figures, from the tables of `result`.
std::vector<report::Chart> regress_charts(const RegressProblem& problem,
                                          const learn::CrossValidation& validation,
                                          const Result& result);

}  // namespace glassforge::commands
