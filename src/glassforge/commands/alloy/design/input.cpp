#include "glassforge/commands/alloy/design/input.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/commands/alloy/alloy_input.hpp"
#include "glassforge/commands/alloy/model_input.hpp"
#include "glassforge/commands/alloy/weighing.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {
namespace {

namespace design = alloy::design;

constexpr double kUsualChange_at_percent = 10;
constexpr double kExploringLeastGlassChance = 0.5;

Option list_option(std::string name, std::string help) {
  return {.name = std::move(name), .help = std::move(help), .count = Option::Count::list};
}

Option percent_option(std::string name, std::string help, std::string fallback = "") {
  return {.name = std::move(name),
          .kind = Option::Kind::number,
          .help = std::move(help),
          .fallback = std::move(fallback),
          .minimum = 0,
          .maximum = 100};
}

std::vector<Option> design_limit_options() {
  return {
      list_option("elements",
                  "Use only these (default: all that the model knows, but hazardous ones)"),
      list_option("exclude", "Never use these elements"),
      list_option("require", "Every alloy holds these elements"),
      list_option("base", "The element with the largest share; of several, any one"),
      list_option("range", "An element's share in at%, as B=10:25, Nb=0:5 or Al=10"),
      components_option(),
      percent_option("step", "The grid of shares, in at% (default: 1, or finer to suit --near)"),
      percent_option("min-share", "The least share of an element, in at% (default: one step)"),
      {.name = "near",
       .kind = Option::Kind::formula,
       .help = "Improve this alloy by small changes"},
      percent_option("max-change", "With --near, how much may be replaced, in at% (default: 10)")};
}

design::ShareRange parse_share_range(const std::string& text) {
  const auto sides = split(text, '=');
  const auto ends = split(sides.back(), ':');
  const auto end = [&](std::string_view number, double open) {
    return number.empty() && ends.size() == 2 ? open : parse_number(number);
  };
  const std::optional<double> lowest = end(ends.front(), 0);
  const std::optional<double> highest = end(ends.back(), 100);
  if (sides.size() != 2 || ends.size() > 2 || !lowest || !highest) {
    refuse("--range {}: give an element and its share in at%, as in B=10:25 or Al=10",
           excerpt(text));
  }
  return {parse_element(sides.front()), *lowest, *highest};
}

double step_that_spells(const Composition& alloy) {
  for (const double step : {1.0, 0.5}) {
    if (std::all_of(alloy.begin(), alloy.end(), [&](const Component& part) {
          return std::abs(std::remainder(100 * part.fraction, step)) < 1e-6;
        })) {
      return step;
    }
  }
  return 0.1;
}

design::Limits read_design_limits(const Arguments& arguments) {
  const auto [fewest, most] = read_component_counts(arguments);
  design::Limits limits{
      .elements = read_elements(arguments, "elements"),
      .excluded = read_elements(arguments, "exclude"),
      .required = read_elements(arguments, "require"),
      .bases = read_elements(arguments, "base"),
      .fewest_components = static_cast<int>(std::min<std::size_t>(fewest, kElementCount)),
      .most_components = static_cast<int>(std::min<std::size_t>(most, kElementCount)),
      .smallest_share_at_percent = arguments.optional_number("min-share").value_or(0)};
  for (const std::string& text : arguments.texts("range")) {
    limits.ranges.push_back(parse_share_range(text));
  }
  if (arguments.has("near")) {
    const Composition origin = parse_formula(arguments.text("near"), read_basis(arguments));
    // Replacing an excluded element comes on top of the usual change.
    double change = kUsualChange_at_percent;
    for (const Element element : limits.excluded) change += 100 * origin.fraction(element);
    limits.near = origin;
    limits.most_change_at_percent = arguments.optional_number("max-change").value_or(change);
    limits.step_at_percent = step_that_spells(origin);
    if (!arguments.given("components")) {
      limits.most_components = std::clamp(static_cast<int>(origin.size()) + 1,
                                          limits.most_components, design::kMostComponents);
    }
  } else if (arguments.has("max-change")) {
    refuse("--max-change needs the alloy to change; give it with --near");
  }
  limits.step_at_percent = arguments.optional_number("step").value_or(limits.step_at_percent);
  return limits;
}

design::Policy read_design_policy(const Arguments& arguments) {
  design::Policy policy{.caution = arguments.number("caution"),
                        .element_cost = arguments.number("element-cost") / 100,
                        .explore = arguments.given("explore")};
  if (policy.explore) {
    // With a free choice of elements, the least known alloys at the edge are mere oddities.
    if (arguments.has("elements") || arguments.has("input")) policy.furthest = alloy::Domain::edge;
    policy.least_p_glass = kExploringLeastGlassChance;
  }
  for (const auto domain : {alloy::Domain::inside, alloy::Domain::edge, alloy::Domain::outside}) {
    if (arguments.has("domain") && arguments.text("domain") == name(domain))
      policy.furthest = domain;
  }
  return policy;
}

}  // namespace

std::vector<Option> design_options() {
  using enum Option::Kind;
  const design::Options usual;
  std::vector<Option> options = {
      {.name = "want",
       .help =
           "A bound or a target, as 'E>=180', 'E=80:100', 'yield=4' or 'p_bulk>=0.8'; repeat it",
       .count = Option::Count::repeated},
      list_option("maximize", "Properties to raise; several objectives give the Pareto front"),
      list_option("minimize", "Properties to lower, such as price or density")};
  for (Option& option : design_limit_options()) options.push_back(std::move(option));
  const std::vector<Option> others = {
      {.name = "input",
       .kind = table,
       .help = "Rank the alloys of this table instead of searching"},
      {.name = "top",
       .kind = integer,
       .help = "How many alloys to list",
       .fallback = std::to_string(usual.top),
       .minimum = 1,
       .maximum = 100000},
      charge_option(),
      {.name = "explore",
       .kind = flag,
       .help = "Propose the batch that is most worth measuring next"},
      percent_option("min-distance",
                     "Between listed alloys, in at% (default: 20, less if need be)"),
      {.name = "domain",
       .help =
           "How far from the training data to go (default: inside; edge to --explore --elements)",
       .choices = {"inside", "edge", "outside"}},
      {.name = "caution",
       .kind = number,
       .help = "Rank objectives by the predicted value (0) or the interval's worse end (1)",
       .fallback = fmt::format("{:g}", usual.policy.caution),
       .minimum = 0,
       .maximum = 3},
      percent_option("element-cost", "The gain, in %, that each extra element must bring",
                     fmt::format("{:g}", 100 * usual.policy.element_cost)),
      {.name = "evaluations",
       .kind = integer,
       .help = "How many alloys to try; a space with no more is tried whole",
       .fallback = std::to_string(usual.evaluations),
       .minimum = 1000,
       .maximum = 2e7},
      model_option(),
      basis_option()};
  options.insert(options.end(), others.begin(), others.end());
  return options;
}

design::Options read_design_options(const Arguments& arguments) {
  for (const Option& option : design_limit_options()) {
    if (arguments.has("input") && arguments.given(option.name)) {
      refuse("--{} limits a search, but --input lists the alloys; drop one of them", option.name);
    }
  }
  design::Options options{
      .limits = read_design_limits(arguments),
      .policy = read_design_policy(arguments),
      .top = static_cast<std::size_t>(arguments.integer("top")),
      .least_distance_at_percent = arguments.optional_number("min-distance"),
      .evaluations = static_cast<std::size_t>(arguments.integer("evaluations"))};
  for (const std::string& text : arguments.texts("want")) options.goals.add_want(text);
  for (const bool maximize : {true, false}) {
    for (const std::string& name : arguments.texts(maximize ? "maximize" : "minimize")) {
      options.goals.add_objective({design::parse_measure(name), maximize});
    }
  }
  return options;
}

}  // namespace glassforge::commands
