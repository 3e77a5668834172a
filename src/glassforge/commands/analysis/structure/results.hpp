#pragma once

#include <string>
#include <vector>

#include "glassforge/commands/analysis/structure/survey.hpp"
#include "glassforge/commands/command.hpp"

namespace glassforge::commands {

/// The tables that the survey's settings ask for.
std::vector<Table> structure_tables(const StructureSurvey& survey);

/// What was assumed, and why cells are empty.
std::vector<std::string> structure_notes(const StructureSurvey& survey);

/// Drawn from the tables of a report.
std::vector<report::Chart> structure_charts(const StructureSurvey& survey,
                                            const std::vector<Table>& tables);

/// The per-atom results alone, without ids and positions.
Table per_atom_results(const SurveyedFrame& surveyed);

/// The radii and thresholds, as a sentence.
std::string describe_tessellation(const StructureSurvey& survey);

/// "Cu=1.35 Zr=1.55", or "none" for a plain tessellation.
std::string describe_radii(const StructureSurvey& survey);

/// The lags in ps if the file or --timestep tells, else in steps, else in frames.
struct LagScale {
  std::string unit;
  std::vector<double> values;
};
LagScale lag_scale(const StructureSurvey& survey, const std::vector<analysis::MotionOverLag>& lags);

}  // namespace glassforge::commands
