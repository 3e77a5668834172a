#include <algorithm>
#include <functional>

#include "glassforge/alloy/mixtures.hpp"
#include "glassforge/commands/alloy/alloy_input.hpp"
#include "glassforge/commands/alloy/composition_lines.hpp"
#include "glassforge/commands/alloy/explain.hpp"
#include "glassforge/commands/alloy/model_input.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {
namespace {

constexpr int kSweep_at_percent = 10;

/// In steps of 1 at% on either side of the element's share, and at the two ends if they are near.
PredictedLine sweep_share(const alloy::Model& model, const Composition& alloy, Element element,
                          const alloy::Request& request) {
  PredictedLine line{.name = std::string(element.symbol())};
  const double share = alloy.fraction(element);
  for (int change = -kSweep_at_percent; change <= kSweep_at_percent; ++change) {
    const double fraction = std::clamp(share + change / 100.0, 0.0, 1.0);
    const double x = std::round((fraction - share) * 1e11) / 1e9;
    if (!line.x.empty() && x == line.x.back()) continue;
    line.x.push_back(x);
    line.alloys.push_back(alloy::with_fraction(alloy, element, fraction));
  }
  line.predictions = model.predict(line.alloys, request);
  return line;
}

/// The slope between the points next to the alloy itself, which has no point below it for an
/// element that it lacks.
double slope_at_alloy(const PredictedLine& line,
                      const std::function<double(const alloy::Prediction&)>& value_of) {
  const std::size_t here = std::find(line.x.begin(), line.x.end(), 0.0) - line.x.begin();
  const std::size_t below = here > 0 ? here - 1 : 0;
  const std::size_t above = std::min(here + 1, line.x.size() - 1);
  return (value_of(line.predictions[above]) - value_of(line.predictions[below])) /
         (line.x[above] - line.x[below]);
}

Table effect_table(const std::vector<PredictedLine>& lines, const Composition& alloy,
                   const alloy::Model& model, const alloy::Request& request) {
  Table table{"effects"};
  for (const PredictedLine& line : lines) {
    table.add_row(
        {{"element", line.name}, {"at_percent", 100 * alloy.fraction(parse_element(line.name))}});
  }
  const auto add = [&](std::string_view name, std::string heading, const auto& value_of,
                       const auto& is_known) {
    Column& column = table.add_numbers(fmt::format("{}_per_at_percent", name));
    column.digits = 2;
    column.heading = std::move(heading);
    for (const PredictedLine& line : lines) {
      column.numbers.push_back(is_known(line) ? slope_at_alloy(line, value_of) : kMissing);
    }
  };
  for (const alloy::Quantity quantity : request.list()) {
    const alloy::PropertyInfo& property = info(quantity);
    add(
        property.column,
        std::string(trim(fmt::format("Δ{} {}", property.short_name, property.unit))),
        [&](const alloy::Prediction& prediction) { return prediction[quantity].value; },
        [&](const PredictedLine& line) { return !line.predictions.back()[quantity].guessed; });
  }
  if (!request.glass) return table;
  const std::vector<Element> seen = model.elements();
  const auto was_seen = [&](const PredictedLine& line) {
    return std::binary_search(seen.begin(), seen.end(), parse_element(line.name));
  };
  add("p_glass", "Δp_glass", &alloy::Prediction::p_glass, was_seen);
  add("p_bulk", "Δp_bulk", &alloy::Prediction::p_bulk, was_seen);
  return table;
}

Table sweep_table(const std::vector<PredictedLine>& lines, const alloy::Request& request) {
  PredictedLine all;
  std::vector<std::string> elements;
  for (const PredictedLine& line : lines) {
    all.x.insert(all.x.end(), line.x.begin(), line.x.end());
    all.alloys.insert(all.alloys.end(), line.alloys.begin(), line.alloys.end());
    all.predictions.insert(all.predictions.end(), line.predictions.begin(), line.predictions.end());
    elements.resize(all.x.size(), line.name);
  }
  Table table = prediction_table(all.alloys, all.predictions, request);
  table.name = "curves";
  table.add_texts("element", elements);
  table.add_numbers("change_at_percent", all.x);
  return table;
}

}  // namespace

Result explain_alloy(const Arguments& arguments) {
  const Composition alloy = parse_formula(arguments.text("formula"), read_basis(arguments));
  const auto model =
      arguments.text("method") == "paper" ? alloy::load_model("paper") : read_model(arguments);
  const alloy::Request request = read_request(arguments, *model);
  std::vector<PredictedLine> lines;
  for (const Component& part : alloy) {
    if (alloy.size() > 1) lines.push_back(sweep_share(*model, alloy, part.element, request));
  }
  for (const Element element : read_elements(arguments, "add")) {
    if (!alloy.contains(element)) lines.push_back(sweep_share(*model, alloy, element, request));
  }
  if (lines.empty()) refuse("{} is a pure element; name others with --add", alloy.system());

  const std::vector<alloy::Prediction> predicted = model->predict({&alloy, 1}, request);
  Table prediction = prediction_table({&alloy, 1}, predicted, request);
  prediction.name = "prediction";
  Result result{
      .tables = {effect_table(lines, alloy, *model, request), prediction,
                 sweep_table(lines, request)},
      .notes = {fmt::format("The model's change in {} for 1 at% more of each element, with "
                            "the others in proportion; empty where it has no data for an "
                            "element. The alloy's domain is '{}'.",
                            alloy.formula(), name(predicted[0].domain()))}};
  if (arguments.wants_report()) {
    result.charts = line_charts(lines, request,
                                {.title = "around " + alloy.formula(),
                                 .caption = "The other elements keep their proportions.",
                                 .x_title = "Change in the element's share (at%)"});
  }
  return result;
}

}  // namespace glassforge::commands
