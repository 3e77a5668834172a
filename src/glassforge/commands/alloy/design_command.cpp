#include <cmath>

#include "glassforge/commands/alloy/alloy_input.hpp"
#include "glassforge/commands/alloy/design/input.hpp"
#include "glassforge/commands/alloy/design/output.hpp"
#include "glassforge/commands/alloy/model_input.hpp"
#include "glassforge/commands/alloy/weighing.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {
namespace {

namespace design = alloy::design;

constexpr std::size_t kMostListedWithNearest = 100;

// Before the search, so that no time is lost.
void require_design_table(const Arguments& arguments, const design::Options& options) {
  const std::string& table = arguments.text("table");
  require_charge_for_table(arguments);
  if (table == "start" && !arguments.has("near")) refuse("--table start needs --near");
  if (table == "front" && options.goals.objectives.size() < 2) {
    refuse("--table front needs two or more objectives from --maximize and --minimize");
  }
}

void add_nearest_measured(const design::Design& found, const Arguments& arguments,
                          const Context& context, Result& result) {
  const bool insists = arguments.text("table") == "nearest";
  if (!insists && (found.alloys.empty() || found.alloys.size() > kMostListedWithNearest)) return;
  alloy::Request request = goal_request(found.goals);
  // Neighbours with a value of what was asked for say more than those with a glass class alone.
  request.glass = request.list().size() == (request.has(alloy::Quantity::price) ? 1U : 0U);
  auto nearest = nearest_table(alloys_of(found.alloys), insists ? 3 : 1, request, context);
  if (insists && !nearest) refuse("the measurements are not here; run `glassforge data fetch`");
  if (nearest) result.tables.push_back(*std::move(nearest));
}

// A table of rods alone teaches p_bulk, and one of ribbons alone p_glass. The search needs both.
std::shared_ptr<const alloy::Model> model_of_chances(std::shared_ptr<const alloy::Model> model,
                                                     std::vector<std::string>& notes) {
  const alloy::Prediction any = model->predict(parse_formula("Cu50Zr50"));
  std::vector<std::string> unlearnt;
  if (std::isnan(any.p_glass)) unlearnt.emplace_back("p_glass");
  if (std::isnan(any.p_bulk)) unlearnt.emplace_back("p_bulk");
  if (unlearnt.empty()) return model;
  notes.push_back(fmt::format("The default model supplies {}.", join(unlearnt, " and ")));
  return alloy::load_model();
}

Result run_design(const Arguments& arguments, const Context& context) {
  const design::Options options = read_design_options(arguments);
  require_design_table(arguments, options);
  Result result;
  const auto model = read_model(arguments);
  alloy::Request abilities = model->abilities();
  const auto glass_model = model_of_chances(model, result.notes);
  abilities.glass = true;

  const design::Models models{*model, *glass_model};
  const design::Design found =
      arguments.has("input")
          ? design::rank(models, read_formulas(arguments, "input", result.notes), options, context)
          : design::design(models, options, context);
  for (std::string& note : design_notes(found, options)) result.notes.push_back(std::move(note));

  const auto tabulate = [&](const char* name, const design::Proposals& rows, bool verdicts) {
    return proposal_table(name, rows, found.goals, abilities, verdicts);
  };
  Table alloys = tabulate("alloys", found.alloys, false);
  Table closest = tabulate("closest", found.closest, true);
  Table front = tabulate("front", found.front, false);
  if (arguments.wants_report()) {
    result.charts = design_charts(found.alloys.empty() ? closest : alloys, front, found.goals);
  }
  const auto add_if_wanted = [&](Table table) {
    if (table.rows() > 0 || arguments.text("table") == table.name) {
      result.tables.push_back(std::move(table));
    }
  };
  Table charge;
  if (arguments.has("charge-g")) {
    charge = weigh_out(alloys_of(found.alloys), arguments.number("charge-g"), alloys);
  }
  result.tables.push_back(std::move(alloys));
  add_if_wanted(std::move(closest));
  if (found.origin) add_if_wanted(tabulate("start", {*found.origin}, false));
  add_if_wanted(std::move(charge));
  add_nearest_measured(found, arguments, context, result);
  add_if_wanted(std::move(front));
  return result;
}

}  // namespace

Command design_command() {
  return {
      .name = "design",
      .summary = "Find alloys that are likely to form a glass with the properties that you want",
      .example = "glassforge design --want 'E>=180' --want 'yield>=3.5'",
      .options = design_options(),
      .tables = {"alloys", "closest", "start", "charge", "nearest", "front"},
      .terminal_tables = 5,
      .run = run_design};
}

}  // namespace glassforge::commands
