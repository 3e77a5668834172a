#include <algorithm>
#include <cmath>

#include "glassforge/alloy/design/practice.hpp"
#include "glassforge/commands/alloy/design/output.hpp"
#include "glassforge/core/table_output.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {
namespace {

namespace design = alloy::design;
using Notes = std::vector<std::string>;

constexpr double kDistantTarget = 0.05;

/// "Fe75B25 (E 172 GPa, p_glass 0.98)".
std::string with_values(const design::Proposal& proposal, const design::Goals& goals) {
  Notes values;
  for (const alloy::Quantity quantity : goal_request(goals).list()) {
    const alloy::PropertyInfo& about = info(quantity);
    values.emplace_back(
        trim(fmt::format("{} {} {}", about.short_name,
                         format_rounded(proposal.prediction[quantity].value, 3), about.unit)));
  }
  values.push_back(fmt::format("p_glass {:.2f}", proposal.prediction.p_glass));
  if (goals.mention(alloy::Quantity::Dmax) || goals.mention(design::Chance::bulk)) {
    values.push_back(fmt::format("p_bulk {:.2f}", proposal.prediction.p_bulk));
  }
  return fmt::format("{} ({})", proposal.alloy.formula(), join(values));
}

void explain_failure(const design::Design& found, Notes& notes) {
  const design::Proposal& closest = found.closest.front();
  notes.push_back(fmt::format("No alloy meets the request, of {} {}.",
                              found.exhaustive ? "all" : "the search's", found.evaluated));
  if (closest.doubts.empty()) {
    notes.push_back(
        fmt::format("The nearest likely glass is {}.", with_values(closest, found.goals)));
    notes.push_back(fmt::format("It misses {}. Loosen that, or the limits on the elements.",
                                join(closest.misses, " and ")));
  } else {
    notes.push_back(fmt::format("The nearest is {}: {}.", with_values(closest, found.goals),
                                join(closest.doubts)));
    notes.emplace_back("To take more risk, give --domain edge or a lower --want 'p_glass>=X'.");
  }
  if (found.alternative) {
    notes.push_back(fmt::format("Beyond your limits, the nearest that meets it is {}.",
                                with_values(*found.alternative, found.goals)));
  }
}

void explain_ranking(const design::Design& found, const design::Options& options, Notes& notes) {
  const design::Goals& goals = found.goals;
  std::string order = "Ranked by p_success";
  if (options.policy.explore) {
    order = "A batch to measure: promising, little known and unlike each other";
  } else if (goals.objectives.size() > 1) {
    order = fmt::format("A spread of the Pareto front (--table front lists all {})",
                        found.front.size());
  } else if (goals.objectives.size() == 1) {
    const auto& [measure, maximize] = goals.objectives.front();
    const bool uncertain = std::holds_alternative<alloy::Quantity>(measure) &&
                           measure != design::Measure(alloy::Quantity::price);
    const std::string end =
        fmt::format("{} the {} end of its interval",
                    options.policy.caution == 1 ? " at" : " towards", maximize ? "low" : "high");
    order = fmt::format("Ranked by {}{}", design::short_name(measure),
                        uncertain && options.policy.caution > 0 ? end : "");
  } else if (!goals.targets.empty()) {
    order = "Ranked by closeness to the target and chance of success";
  }
  notes.push_back(fmt::format("{}, from {} {} alloys.", order,
                              found.exhaustive ? "all" : "a search of", found.evaluated));
  Notes bounds;
  for (const design::Bound& bound : goals.bounds) {
    if (std::holds_alternative<alloy::Quantity>(bound.measure)) bounds.push_back(spell(bound));
  }
  if (!bounds.empty()) {
    const bool bulk = goals.mention(alloy::Quantity::Dmax) || goals.mention(design::Chance::bulk);
    notes.push_back(fmt::format("p_success is the chance of a {}glass with {}.",
                                bulk ? "bulk " : "", join(bounds, " and ")));
  }
  const design::Bound* odds = goals.find_bound(design::Chance::success);
  if (odds != nullptr && !options.goals.mention(design::Chance::success)) {
    notes.push_back(fmt::format("It is held to {:g} or more; set that with --want 'p_success>=X'.",
                                odds->lowest));
  }
  notes.emplace_back("Brackets hold 90% intervals. --format csv gives every property.");
}

void warn_of_results(const design::Design& found, const design::Options& options, Notes& notes) {
  if (found.alloys.size() < options.top && found.front.empty()) {
    notes.push_back(fmt::format("Only {} distinct alloy{} the request.", found.alloys.size(),
                                found.alloys.size() == 1 ? " meets" : "s meet"));
  }
  for (const design::Target& target : found.goals.targets) {
    const double value = found.alloys.front().prediction[target.quantity].value;
    if (std::abs(value / target.value - 1) <= kDistantTarget) continue;
    notes.push_back(fmt::format("No alloy comes near {}{}: the closest has {}.", spell(target),
                                found.goals.measures().size() > 1 ? " beside the other goals" : "",
                                format_rounded(value, 3)));
  }
  constexpr Element kBeryllium(4);
  if (std::any_of(found.alloys.begin(), found.alloys.end(),
                  [&](const design::Proposal& one) { return one.alloy.contains(kBeryllium); })) {
    notes.emplace_back("Beryllium's dust and fumes are very toxic; --exclude Be leaves it out.");
  }
  const auto troubled = std::find_if(found.alloys.begin(), found.alloys.end(), [](const auto& one) {
    return design::melting_trouble(one.alloy) > 0;
  });
  if (troubled != found.alloys.end()) {
    notes.push_back(
        fmt::format("{} may not melt well: an element could boil off, stay solid or separate.",
                    troubled->alloy.formula()));
  }
}

}  // namespace

Notes design_notes(const design::Design& found, const design::Options& options) {
  Notes notes;
  if (found.alloys.empty() && !found.closest.empty()) {
    explain_failure(found, notes);
  } else if (found.origin && found.origin_is_best) {
    notes.push_back(fmt::format("No alloy within {:g} at% is better than {}.",
                                options.limits.most_change_at_percent,
                                with_values(*found.origin, found.goals)));
  } else {
    explain_ranking(found, options, notes);
    warn_of_results(found, options, notes);
  }
  return notes;
}

}  // namespace glassforge::commands
