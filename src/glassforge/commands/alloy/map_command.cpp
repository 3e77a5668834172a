#include <algorithm>
#include <functional>

#include "glassforge/alloy/mixtures.hpp"
#include "glassforge/commands/alloy/alloy_input.hpp"
#include "glassforge/commands/alloy/composition_lines.hpp"
#include "glassforge/commands/alloy/model_input.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {
namespace {

/// A page cannot draw many more than the 5,151 points of a ternary in steps of 1 at%.
constexpr std::size_t kMostDrawnPoints = 25000;

struct AlloyMap {
  std::vector<std::string> corners;
  alloy::MixtureGrid grid;
  alloy::Request request;
  std::vector<alloy::Prediction> predictions;
};

std::string corner_name(const Composition& corner) {
  return corner.size() == 1 ? corner.system() : corner.formula();
}

/// Zr Cu Al, or Zr-Cu-Al; a corner may also be an alloy.
std::vector<Composition> read_corners(const Arguments& arguments) {
  std::vector<Composition> corners;
  for (const std::string& text : arguments.texts("corners")) {
    if (text.size() > 2 && text.find_first_of("0123456789") != std::string::npos) {
      corners.push_back(parse_formula(text, read_basis(arguments)));
      continue;
    }
    for (const std::string_view piece : split(text, '-')) {
      corners.push_back(piece.size() > 2 ? parse_formula(piece)
                                         : Composition{{parse_element(piece), 1}});
    }
  }
  if (corners.size() < 2 || corners.size() > 3) {
    refuse(
        "a map has two or three corners, not {}; join elements into an alloy, as in "
        "`map Zr Cu50Ni50 Al`",
        corners.size());
  }
  for (auto corner = corners.begin(); corner != corners.end(); ++corner) {
    if (std::find(corners.begin(), corner, *corner) != corner) {
      refuse("{} is given twice; the corners must differ", corner_name(*corner));
    }
  }
  return corners;
}

std::vector<report::Chart> edge_charts(const AlloyMap& map, std::size_t from, std::size_t to) {
  std::vector<PredictedLine> lines(1);
  const auto& shares = map.grid.shares;
  for (std::size_t point = 0; point < map.predictions.size(); ++point) {
    if (shares[from][point] + shares[to][point] < 99.99) continue;
    lines[0].x.push_back(shares[to][point]);
    lines[0].alloys.push_back(map.grid.alloys[point]);
    lines[0].predictions.push_back(map.predictions[point]);
  }
  return line_charts(lines, map.request,
                     {.title = fmt::format("from {} to {}", map.corners[from], map.corners[to]),
                      .x_title = map.corners[to] + " (at%)",
                      .small = map.corners.size() > 2});
}

std::vector<report::Chart> ternary_charts(const AlloyMap& map) {
  report::Series points{.style = report::Series::Style::ternary,
                        .x = map.grid.shares[0],
                        .y = map.grid.shares[1],
                        .z = map.grid.shares[2]};
  for (std::size_t point = 0; point < map.predictions.size(); ++point) {
    points.labels.push_back(fmt::format("{} ({})", map.grid.alloys[point].formula(),
                                        name(map.predictions[point].domain())));
  }
  std::vector<report::Chart> charts;
  const auto add = [&](std::string title, std::string scale, std::string caption,
                       const std::function<double(const alloy::Prediction&)>& value_of) {
    points.value.clear();
    for (const alloy::Prediction& prediction : map.predictions)
      points.value.push_back(value_of(prediction));
    charts.push_back({.title = std::move(title),
                      .caption = std::move(caption),
                      .x_title = map.corners[0] + " (at%)",
                      .y_title = map.corners[1] + " (at%)",
                      .z_title = map.corners[2] + " (at%)",
                      .value_title = std::move(scale),
                      .series = {points}});
  };
  if (map.request.glass) {
    add("Chance of glass", "p_glass (0–1)", "As a melt-spun ribbon or thicker.",
        &alloy::Prediction::p_glass);
    add("Chance of bulk glass", "p_bulk (0–1)", "", &alloy::Prediction::p_bulk);
  }
  for (const alloy::Quantity quantity : map.request.list()) {
    const std::string label(info(quantity).label);
    add(label, axis_title(info(quantity)), "", [&](const auto& p) { return p[quantity].value; });
    if (quantity == alloy::Quantity::price) continue;
    add(label + ": uncertainty", "± (%)", "Half the width of the 90% interval, over the value.",
        [&](const auto& p) {
          return 50 * (p[quantity].high - p[quantity].low) / p[quantity].value;
        });
  }
  add("Domain", "Novelty (0–3)", "Below 1 is inside the model's domain, and from 2 on outside it.",
      [](const auto& p) { return std::min(p.novelty, 3.0); });
  return charts;
}

std::vector<report::Chart> map_charts(const AlloyMap& map) {
  if (map.corners.size() == 2) return edge_charts(map, 0, 1);
  std::vector<report::Chart> charts = ternary_charts(map);
  for (const auto& [from, to] : {std::pair{0, 1}, {0, 2}, {1, 2}}) {
    for (report::Chart& chart : edge_charts(map, from, to)) charts.push_back(std::move(chart));
  }
  return charts;
}

Result run_map(const Arguments& arguments, const Context& context) {
  const std::vector<Composition> corners = read_corners(arguments);
  const auto model = read_model(arguments);
  const double step = arguments.optional_number("step").value_or(corners.size() == 2 ? 1 : 2.5);
  AlloyMap map{.grid = alloy::mixture_grid(corners, step),
               .request = read_request(arguments, *model)};
  if (arguments.wants_report() && map.grid.alloys.size() > kMostDrawnPoints) {
    refuse("--step {}: {} points are too many to draw; give 0.5 or more", step,
           map.grid.alloys.size());
  }
  map.predictions = model->predict(map.grid.alloys, map.request, context);

  Table table = prediction_table(map.grid.alloys, map.predictions, map.request);
  table.name = "map";
  for (std::size_t i = 0; i < corners.size(); ++i) {
    map.corners.push_back(corner_name(corners[i]));
    table.add_numbers(map.corners[i] + "_at_percent", map.grid.shares[i]).detail = true;
  }
  Result result{.tables = {std::move(table)}};
  const auto outside =
      std::count_if(map.predictions.begin(), map.predictions.end(),
                    [](const auto& p) { return p.domain() == alloy::Domain::outside; });
  if (outside > 0) {
    result.notes.push_back(fmt::format("{} of the {} alloys are outside the model's domain.",
                                       outside, map.predictions.size()));
  }
  if (arguments.wants_report()) {
    result.charts = map_charts(map);
  } else {
    result.notes.emplace_back("Add --report map.html to draw the map.");
  }
  return result;
}

}  // namespace

Command map_command() {
  Option properties = properties_option();
  properties.help = "What to map, beside glass formation";
  properties.fallback = "E,yield";
  return {.name = "map",
          .summary = "Properties and glass formation across a binary or ternary system",
          .example = "glassforge map Zr Cu Al --properties Tg,Dmax --report map.html",
          .options = {{.name = "corners",
                       .kind = Option::Kind::formula,
                       .help = "Two or three elements or alloys",
                       .count = Option::Count::repeated,
                       .positional = true,
                       .required = true},
                      properties,
                      {.name = "step",
                       .kind = Option::Kind::number,
                       .help = "Spacing in at% (default: 1 for a binary, 2.5 for a ternary)",
                       .minimum = 0.1,
                       .maximum = 50},
                      basis_option(),
                      model_option()},
          .run = run_map};
}

}  // namespace glassforge::commands
