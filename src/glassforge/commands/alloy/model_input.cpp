#include "glassforge/commands/alloy/model_input.hpp"

#include <algorithm>

#include "glassforge/alloy/data/pooling.hpp"
#include "glassforge/alloy/data/public_data.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {

Option model_option() {
  return {.name = "model",
          .kind = Option::Kind::path,
          .help = "default, paper, or a file from `train`",
          .fallback = "default"};
}

std::shared_ptr<const alloy::Model> read_model(const Arguments& arguments) {
  return alloy::load_model(arguments.text("model"));
}

Option properties_option() {
  return {.name = "properties",
          .help = "Only these, such as E,yield,price; by default, all",
          .count = Option::Count::list};
}

alloy::Request read_request(const Arguments& arguments, const alloy::Model& model) {
  if (!arguments.has("properties")) return model.abilities();
  alloy::Request request;
  for (const std::string& name : arguments.texts("properties")) {
    const std::string lower = lowercase(name);
    if (lower == "glass" || lower == "p_glass" || lower == "p_bulk") {
      request.glass = true;
    } else {
      request.add(alloy::parse_quantity(name));
    }
  }
  model.require(request);
  request.glass = model.abilities().glass;
  return request;
}

std::optional<Table> nearest_table(std::span<const Composition> alloys, std::size_t count,
                                   const alloy::Request& request, const Context& context) {
  std::optional<alloy::Measurements> rows = alloy::fetched_measurements();
  if (!rows) return {};
  const alloy::Request wanted = with_ingredients(request);
  std::erase_if(*rows, [&](const alloy::Measurement& row) {
    const auto tells = [&](alloy::Property known) { return wanted.has(known) && row.has(known); };
    return !(wanted.glass && row.glass) &&
           std::none_of(alloy::kProperties.begin(), alloy::kProperties.end(), tells);
  });
  std::vector<std::vector<std::size_t>> found(alloys.size());
  parallel_for(alloys.size(), alloys.size() > 20 ? context.threads : 1,
               [&](std::size_t i) { found[i] = nearest_measured(*rows, alloys[i], count); });

  Table table{"nearest"};
  alloy::Measurements neighbours;
  std::vector<std::string> formulas;
  std::vector<double> distances;
  for (std::size_t i = 0; i < alloys.size(); ++i) {
    for (const std::size_t row : found[i]) {
      neighbours.push_back((*rows)[row]);
      formulas.push_back(alloys[i].formula());
      distances.push_back(100 * distance(alloys[i], neighbours.back().composition));
    }
  }
  Table measured = to_table(neighbours);
  table.add_texts("formula", std::move(formulas));
  table.add_texts("nearest_measured", std::move(measured.at("formula").texts));
  table.add_numbers("distance_at_percent", std::move(distances)).digits = 2;
  for (Column& column : measured.columns) {
    if (column.name == "formula") continue;
    if (const auto property = alloy::find_property(column.name)) {
      if (!wanted.has(*property)) continue;
      column.heading = info(*property).short_name;
      column.digits = 3;
      column.detail = std::all_of(column.numbers.begin(), column.numbers.end(),
                                  [](double value) { return std::isnan(value); });
    }
    table.columns.push_back(std::move(column));
  }
  return table;
}

}  // namespace glassforge::commands
