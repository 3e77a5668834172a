#include <algorithm>

#include "glassforge/commands/alloy/alloy_input.hpp"
#include "glassforge/commands/alloy/model_input.hpp"
#include "glassforge/commands/alloy/weighing.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {
namespace {

// For more alloys, the nearest measurements are found only when that table is asked for.
constexpr std::size_t kMostWithNeighbours = 20;
constexpr std::size_t kMostCharted = 200;

std::vector<Composition> alloys_to_predict(const Arguments& arguments, Result& result) {
  std::vector<Composition> alloys;
  for (const std::string& formula : arguments.texts("formulas")) {
    alloys.push_back(parse_formula(formula, read_basis(arguments)));
  }
  if (arguments.has("input")) {
    const std::vector<Composition> listed = read_formulas(arguments, "input", result.notes);
    alloys.insert(alloys.end(), listed.begin(), listed.end());
  }
  if (alloys.empty()) refuse("give a formula such as Zr55Cu30Al10Ni5, or a table with --input");
  return alloys;
}

// Names the first few alloys that a warning is about.
template <typename Concerns>
void warn_about(const Table& table, const Concerns& concerns, std::string_view warning,
                Result& result) {
  std::vector<std::string> named;
  std::size_t count = 0;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    if (concerns(i) && ++count <= 3) named.push_back(table.at("formula").texts[i]);
  }
  if (count == 0) return;
  const std::string more = count > 3 ? fmt::format(" and {} more", count - 3) : "";
  result.notes.push_back(fmt::format("{}{}: {}", join(named), more, warning));
}

void add_prediction_notes(const Table& table, std::span<const alloy::Prediction> predictions,
                          Result& result) {
  const std::vector<std::string>& guessed = table.at("guessed").texts;
  warn_about(
      table, [&](std::size_t i) { return predictions[i].domain() == alloy::Domain::outside; },
      "outside the model's domain. Read the intervals, not the values.", result);
  warn_about(
      table, [&](std::size_t i) { return !guessed[i].empty(); },
      "the properties under `guessed` are not known: training never saw them for one of its "
      "elements.",
      result);
  warn_about(
      table, [&](std::size_t i) { return predictions[i].p_glass < 0.5; },
      "unlikely to form a glass. The properties are those that the glass would have.", result);
}

std::vector<report::Chart> interval_charts(const Table& table, const alloy::Request& request) {
  const std::size_t count = std::min(table.rows(), kMostCharted);
  const auto first = [&](const auto& values) {
    return std::vector(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(count));
  };
  const std::string caption =
      count < table.rows() ? fmt::format(" The first {} alloys are shown.", count) : "";
  const std::vector<std::string> formulas = first(table.at("formula").texts);
  std::vector<report::Chart> charts;
  for (const alloy::Quantity quantity : request.list()) {
    if (quantity == alloy::Quantity::price) continue;
    const std::string column(info(quantity).column);
    charts.push_back({.title = std::string(info(quantity).label),
                      .caption = "Median and 90% interval." + caption,
                      .x_title = "Alloy",
                      .y_title = axis_title(info(quantity)),
                      .log_y = quantity == alloy::Quantity::Dmax,
                      .small = count <= 6,
                      .series = {{.categories = formulas,
                                  .y = first(table.at(column).numbers),
                                  .y_low = first(table.at(column + "_low").numbers),
                                  .y_high = first(table.at(column + "_high").numbers),
                                  .labels = first(table.at("domain").texts)}}});
  }
  if (!request.glass) return charts;
  const auto bars = [&](const char* name, const char* column) {
    return report::Series{.name = name,
                          .style = report::Series::Style::bars,
                          .categories = formulas,
                          .y = first(table.at(column).numbers)};
  };
  charts.push_back({.title = "Glass formation",
                    .caption = caption,
                    .x_title = "Alloy",
                    .y_title = "Probability",
                    .series = {bars("Ribbon or better", "p_glass"), bars("Bulk", "p_bulk")}});
  return charts;
}

Result run_predict(const Arguments& arguments, const Context& context) {
  require_charge_for_table(arguments);
  Result result;
  const std::vector<Composition> alloys = alloys_to_predict(arguments, result);
  const auto model = read_model(arguments);
  const alloy::Request request = read_request(arguments, *model);
  const std::vector<alloy::Prediction> predictions = model->predict(alloys, request, context);
  Table table = prediction_table(alloys, predictions, request);
  add_prediction_notes(table, predictions, result);
  if (arguments.wants_report()) result.charts = interval_charts(table, request);
  result.tables.push_back(std::move(table));
  if (const auto charge_g = arguments.optional_number("charge-g")) {
    result.tables.push_back(weigh_out(alloys, *charge_g, result.tables.front()));
  }

  const bool insists = arguments.text("table") == "nearest";
  const std::size_t count = arguments.integer("nearest");
  if (count > 0 && (insists || alloys.size() <= kMostWithNeighbours)) {
    auto nearest = nearest_table(alloys, count, request, context);
    if (insists && !nearest) refuse("the measurements are not here; run `glassforge data fetch`");
    if (nearest) result.tables.push_back(*std::move(nearest));
  }
  return result;
}

}  // namespace

Command predict_command() {
  return {.name = "predict",
          .summary = "Predict the properties of alloys as glasses, and their chance of forming one",
          .example = "glassforge predict Zr55Cu30Al10Ni5 Fe48Cr15Mo14C15B6Er2",
          .options = {{.name = "formulas",
                       .kind = Option::Kind::formula,
                       .help = "Alloys, such as Zr55Cu30Al10Ni5",
                       .count = Option::Count::repeated,
                       .positional = true},
                      {.name = "input",
                       .kind = Option::Kind::table,
                       .help = "A table of alloys, with a `formula` column"},
                      model_option(),
                      properties_option(),
                      basis_option(),
                      charge_option(),
                      {.name = "nearest",
                       .kind = Option::Kind::integer,
                       .help = "How many measured alloys to show beside each, after `data fetch`",
                       .fallback = "3",
                       .minimum = 0,
                       .maximum = 100}},
          .tables = {"predictions", "charge", "nearest"},
          .terminal_tables = 3,
          .run = run_predict};
}

}  // namespace glassforge::commands
