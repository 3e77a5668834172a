#include <algorithm>

#include "glassforge/commands/alloy/design/output.hpp"
#include "glassforge/core/table_output.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {
namespace {

namespace design = alloy::design;

constexpr std::size_t kDesignTableWidth = 100;

std::string short_heading(alloy::Quantity quantity) {
  switch (quantity) {
    case alloy::Quantity::price:
      return "USD/kg";
    case alloy::Quantity::elastic_limit:
      return "elastic_limit_%";
    case alloy::Quantity::E:
    case alloy::Quantity::yield:
    case alloy::Quantity::G:
    case alloy::Quantity::K:
      return fmt::format("{}_GPa", info(quantity).short_name);
    default:
      return {};
  }
}

std::size_t width_in_terminal(const Table& table, const Column& column) {
  std::size_t width = (column.heading.empty() ? column.name : column.heading).size();
  for (const std::string& cell : cells_for_people(table, column)) {
    width = std::max(width, cell.size());
  }
  return width + 2;
}

void choose_terminal_columns(Table& table, const design::Goals& goals) {
  for (Column& column : table.columns) column.detail = true;
  if (table.rows() == 0) return;
  std::size_t width = 0;
  const auto show = [&](std::string_view name, bool essential) {
    if (table.find(name) == nullptr || !table.at(name).detail) return;
    const std::size_t added = width_in_terminal(table, table.at(name));
    if (!essential && width + added > kDesignTableWidth + 2) return;
    table.at(name).detail = false;
    width += added;
  };
  show("formula", true);
  show("falls_short", true);
  for (const design::Measure measure : goals.measures()) show(design::column_name(measure), true);
  const auto bounds_quantity = [](const design::Bound& bound) {
    return std::holds_alternative<alloy::Quantity>(bound.measure);
  };
  if (std::any_of(goals.bounds.begin(), goals.bounds.end(), bounds_quantity))
    show("p_success", true);
  const std::vector<std::string>& domains = table.at("domain").texts;
  if (std::any_of(domains.begin(), domains.end(),
                  [](auto& domain) { return domain != "inside"; })) {
    show("domain", true);
  }
  show(goals.mention(alloy::Quantity::Dmax) ? "p_bulk" : "p_glass", true);
  for (const char* name : {"p_glass", "p_bulk", "price_USD_kg", "Dmax_mm", "yield_strength_GPa",
                           "youngs_modulus_GPa", "Tg_K"}) {
    show(name, false);
  }
}

}  // namespace

std::vector<Composition> alloys_of(const design::Proposals& proposals) {
  std::vector<Composition> alloys;
  for (const design::Proposal& proposal : proposals) alloys.push_back(proposal.alloy);
  return alloys;
}

alloy::Request goal_request(const design::Goals& goals) {
  alloy::Request request;
  for (const design::Measure measure : goals.measures()) {
    if (const auto* quantity = std::get_if<alloy::Quantity>(&measure)) request.add(*quantity);
  }
  return request;
}

Table proposal_table(std::string name, const design::Proposals& proposals,
                     const design::Goals& goals, const alloy::Request& abilities, bool verdicts) {
  std::vector<alloy::Prediction> predictions;
  std::vector<double> successes;
  std::vector<std::string> faults;
  for (const design::Proposal& proposal : proposals) {
    predictions.push_back(proposal.prediction);
    successes.push_back(proposal.p_success);
    std::vector<std::string> words = proposal.doubts;
    words.insert(words.end(), proposal.misses.begin(), proposal.misses.end());
    faults.push_back(join(words));
  }
  Table table = prediction_table(alloys_of(proposals), predictions, abilities);
  table.name = std::move(name);
  table.add_numbers("p_success", std::move(successes)).digits = 2;
  if (verdicts) table.add_texts("falls_short", std::move(faults));
  for (const alloy::Quantity quantity : abilities.list()) {
    Column& column = table.at(info(quantity).column);
    column.heading = short_heading(quantity);
    if (quantity == alloy::Quantity::Dmax) column.digits = 2;
  }
  choose_terminal_columns(table, goals);
  return table;
}

}  // namespace glassforge::commands
