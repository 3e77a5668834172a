#include "glassforge/commands/alloy/composition_lines.hpp"

#include <functional>

#include "glassforge/commands/alloy/alloy_input.hpp"

namespace glassforge::commands {
namespace {

using EstimateOf = std::function<alloy::Estimate(const alloy::Prediction&)>;

report::Series line_series(const PredictedLine& line, const EstimateOf& estimate_of, bool band) {
  report::Series series{.name = line.name, .style = report::Series::Style::line, .x = line.x};
  for (std::size_t point = 0; point < line.x.size(); ++point) {
    const alloy::Estimate estimate = estimate_of(line.predictions[point]);
    series.y.push_back(estimate.value);
    series.labels.push_back(fmt::format("{} ({})", line.alloys[point].formula(),
                                        name(line.predictions[point].domain())));
    if (!band) continue;
    series.y_low.push_back(estimate.low);
    series.y_high.push_back(estimate.high);
  }
  return series;
}

}  // namespace

std::vector<report::Chart> line_charts(std::span<const PredictedLine> lines,
                                       const alloy::Request& request, const report::Chart& frame) {
  std::vector<report::Chart> charts;
  const auto add = [&](std::string_view label, const std::string& axis, bool band,
                       const EstimateOf& estimate_of) {
    report::Chart& chart = charts.emplace_back(frame);
    chart.title = fmt::format("{} {}", label, frame.title);
    chart.y_title = axis;
    if (band) chart.caption += " The band is the 90% interval.";
    for (const PredictedLine& line : lines)
      chart.series.push_back(line_series(line, estimate_of, band));
  };
  for (const alloy::Quantity quantity : request.list()) {
    add(info(quantity).label, axis_title(info(quantity)), lines.size() == 1,
        [&](const alloy::Prediction& prediction) { return prediction[quantity]; });
  }
  if (!request.glass) return charts;
  add("Chance of glass", "p_glass (0–1)", false,
      [](const alloy::Prediction& prediction) { return alloy::Estimate{prediction.p_glass}; });
  add("Chance of bulk glass", "p_bulk (0–1)", false,
      [](const alloy::Prediction& prediction) { return alloy::Estimate{prediction.p_bulk}; });
  return charts;
}

}  // namespace glassforge::commands
