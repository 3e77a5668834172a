#pragma once

#include <span>
#include <string>
#include <vector>

#include "glassforge/alloy/prediction.hpp"
#include "glassforge/report/chart.hpp"

namespace glassforge::commands {

/// Alloys along a line of composition.
struct PredictedLine {
  std::string name;
  std::vector<double> x;
  std::vector<Composition> alloys;
  std::vector<alloy::Prediction> predictions;
};

/// A chart for each quantity and each chance of glass, with a curve for each line. A single line
/// also shows its 90% interval. `frame` gives the x axis, the caption and what follows the title.
std::vector<report::Chart> line_charts(std::span<const PredictedLine> lines,
                                       const alloy::Request& request, const report::Chart& frame);

}  // namespace glassforge::commands
