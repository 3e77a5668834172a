#include <algorithm>
#include <cmath>

#include "glassforge/commands/alloy/alloy_input.hpp"
#include "glassforge/commands/alloy/design/output.hpp"

namespace glassforge::commands {
namespace {

namespace design = alloy::design;
using design::Measure;

constexpr std::size_t kMostCandidatesCharted = 60;

std::string measure_title(Measure measure) {
  const auto* quantity = std::get_if<alloy::Quantity>(&measure);
  return quantity != nullptr ? axis_title(info(*quantity))
                             : fmt::format("{} (probability)", design::short_name(measure));
}

bool spans_decades(Measure measure) {
  return measure == Measure(alloy::Quantity::price) || measure == Measure(alloy::Quantity::Dmax);
}

/// Empty if the table has no such column.
std::vector<double> measure_values(const Table& table, Measure measure, std::string_view end = "") {
  const Column* column = table.find(fmt::format("{}{}", design::column_name(measure), end));
  return column != nullptr ? column->numbers : std::vector<double>();
}

report::Series candidate_points(const Table& table, Measure x, Measure y) {
  return {.name = "Listed",
          .x = measure_values(table, x),
          .y = measure_values(table, y),
          .x_low = measure_values(table, x, "_low"),
          .x_high = measure_values(table, x, "_high"),
          .y_low = measure_values(table, y, "_low"),
          .y_high = measure_values(table, y, "_high"),
          .labels = table.at("formula").texts};
}

report::Chart candidate_chart(const Table& table, Measure measure, const design::Goals& goals) {
  const auto first = [](auto values) {
    values.resize(std::min(values.size(), kMostCandidatesCharted));
    return values;
  };
  const std::vector<std::string> formulas = first(table.at("formula").texts);
  report::Chart chart{.title = fmt::format("Candidates: {}", design::short_name(measure)),
                      .caption = "In the order of the list. Bars are 90% intervals.",
                      .x_title = "Alloy",
                      .y_title = measure_title(measure),
                      .log_y = spans_decades(measure),
                      .series = {{.name = "Predicted",
                                  .categories = formulas,
                                  .y = first(measure_values(table, measure)),
                                  .y_low = first(measure_values(table, measure, "_low")),
                                  .y_high = first(measure_values(table, measure, "_high"))}}};
  const auto add_guide = [&](const char* name, double value) {
    if (value == 0 || std::isinf(value)) return;
    chart.series.push_back({.name = name,
                            .style = report::Series::Style::guide,
                            .categories = {formulas.front(), formulas.back()},
                            .y = {value, value}});
  };
  if (const design::Bound* bound = goals.find_bound(measure)) {
    add_guide("At least", bound->lowest);
    add_guide("At most", bound->highest);
  }
  for (const design::Target& target : goals.targets) {
    if (measure == Measure(target.quantity)) add_guide("Target", target.value);
  }
  return chart;
}

report::Chart front_chart(const Table& listed, const Table& front, Measure x, Measure y) {
  return {.title = "Pareto front",
          .caption = "No alloy that was found beats one of these in every objective.",
          .x_title = measure_title(x),
          .y_title = measure_title(y),
          .log_x = spans_decades(x),
          .log_y = spans_decades(y),
          .series = {{.name = "Front",
                      .x = measure_values(front, x),
                      .y = measure_values(front, y),
                      .labels = front.at("formula").texts},
                     candidate_points(listed, x, y)}};
}

report::Chart strength_chart(const Table& table) {
  report::Series points = candidate_points(table, alloy::Quantity::E, alloy::Quantity::yield);
  points.value = table.at("p_bulk").numbers;
  const auto [least, most] = std::minmax_element(points.x.begin(), points.x.end());
  const report::Series usual{.name = "Elastic limit of 2%",
                             .style = report::Series::Style::guide,
                             .x = {0.8 * *least, 1.2 * *most},
                             .y = {0.02 * 0.8 * *least, 0.02 * 1.2 * *most}};
  return {.title = "Strength against modulus",
          .caption = "Bars are 90% intervals. Most metallic glasses yield near 2% strain.",
          .x_title = measure_title(alloy::Quantity::E),
          .y_title = measure_title(alloy::Quantity::yield),
          .value_title = "p_bulk",
          .series = {points, usual}};
}

}  // namespace

std::vector<report::Chart> design_charts(const Table& listed, const Table& front,
                                         const design::Goals& goals) {
  std::vector<report::Chart> charts;
  if (listed.rows() == 0) return charts;
  for (std::size_t k = 1; k < goals.objectives.size() && front.rows() > 0; ++k) {
    charts.push_back(
        front_chart(listed, front, goals.objectives[k].measure, goals.objectives.front().measure));
  }
  for (const Measure measure : goals.measures()) {
    charts.push_back(candidate_chart(listed, measure, goals));
  }
  if (!measure_values(listed, alloy::Quantity::elastic_limit).empty()) {
    charts.push_back(strength_chart(listed));
  }
  return charts;
}

}  // namespace glassforge::commands
