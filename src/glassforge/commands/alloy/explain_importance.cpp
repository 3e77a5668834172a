#include "glassforge/alloy/data/public_data.hpp"
#include "glassforge/alloy/paper/importance.hpp"
#include "glassforge/commands/alloy/alloy_input.hpp"
#include "glassforge/commands/alloy/explain.hpp"
#include "glassforge/commands/alloy/paper_options.hpp"

namespace glassforge::commands {
namespace {

report::Chart importance_chart(const Table& table, std::string title, report::Series::Style style) {
  report::Chart chart{
      .title = std::move(title),
      .caption = "On alloys that had no say in training. The mass fraction is always an input.",
      .x_title = "Property of the elements",
      .y_title = "Mean relative error (%)"};
  for (const alloy::Property property : alloy::kPaperProperties) {
    const Column* errors = table.find(alloy::held_out_column(property));
    if (errors == nullptr) continue;
    chart.series.push_back({.name = std::string(info(property).label),
                            .style = style,
                            .categories = table.at("input").texts,
                            .y = errors->numbers});
  }
  return chart;
}

report::Chart input_correlation_chart(const Table& table) {
  const std::vector<std::string>& names = table.at("input").texts;
  report::Series cells{
      .style = report::Series::Style::heat_map, .categories = names, .row_names = names};
  for (const std::string& name : names) {
    const std::vector<double>& values = table.at(name).numbers;
    cells.value.insert(cells.value.end(), values.begin(), values.end());
  }
  return {.title = "Correlation of the properties",
          .caption = "Over the elements of the measured alloys.",
          .value_title = "Pearson's r (−1 to 1)",
          .signed_values = true,
          .series = {cells}};
}

}  // namespace

Result explain_importance(const Arguments& arguments, const Context& context) {
  alloy::ImportanceOptions options{.paper = read_paper_options(arguments)};
  if (options.paper) options.tested_folds = 1;
  if (arguments.has("repeats")) options.tested_folds = arguments.integer("repeats");
  Result result;
  const alloy::Measurements rows =
      arguments.has("input") ? alloy::merge(read_measurements(arguments, "input", result.notes))
                             : alloy::public_measurements(*context.monitor);
  const alloy::Importance importance = alloy::input_importance(rows, options, context);
  result.tables = {importance.alone, importance.added, importance.correlations};
  result.notes.push_back(fmt::format(
      "Errors of {} on {} of five held-out fifths of the alloys, with each input alone and with "
      "inputs added in the design paper's order.",
      options.paper ? "the paper's networks" : "a Gaussian process", options.tested_folds));
  if (arguments.wants_report()) {
    using enum report::Series::Style;
    result.charts = {importance_chart(importance.alone, "Error with each property alone", bars),
                     importance_chart(importance.added, "Error as properties are added", line),
                     input_correlation_chart(importance.correlations)};
  }
  return result;
}

}  // namespace glassforge::commands
