#include "glassforge/alloy/design/goals.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "glassforge/core/error.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/core/units.hpp"

namespace glassforge::alloy::design {
namespace {

constexpr std::array<std::string_view, 3> kChanceNames = {"p_glass", "p_bulk", "p_success"};

enum class Sign { at_least, at_most, equal };

/// The text between comparison signs, and the signs.
struct Comparison {
  std::vector<std::string_view> terms;
  std::vector<Sign> signs;
};

Comparison split_comparison(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, Sign>, 10> kSpellings = {
      {{">=", Sign::at_least},
       {"=>", Sign::at_least},
       {"≥", Sign::at_least},
       {">", Sign::at_least},
       {"<=", Sign::at_most},
       {"=<", Sign::at_most},
       {"≤", Sign::at_most},
       {"<", Sign::at_most},
       {"==", Sign::equal},
       {"=", Sign::equal}}};
  Comparison comparison;
  for (std::size_t at = 0; at < text.size();) {
    const auto* const found = std::find_if(kSpellings.begin(), kSpellings.end(), [&](auto& sign) {
      return text.substr(at).starts_with(sign.first);
    });
    if (found == kSpellings.end()) {
      ++at;
      continue;
    }
    comparison.terms.push_back(trim(text.substr(0, at)));
    comparison.signs.push_back(found->second);
    text.remove_prefix(at + found->first.size());
    at = 0;
  }
  comparison.terms.push_back(trim(text));
  return comparison;
}

std::string_view unit_of(Measure measure) {
  const Quantity* quantity = std::get_if<Quantity>(&measure);
  return quantity != nullptr ? info(*quantity).unit : "";
}

double in_own_unit(double value, std::string_view unit, Measure measure) {
  if (unit.empty() || lowercase(unit) == lowercase(unit_of(measure))) return value;
  if (unit == "%" && std::holds_alternative<Chance>(measure)) return value / 100;
  std::optional<Unit> from = find_unit(unit);
  const std::optional<Unit> to = find_unit(unit_of(measure));
  if (!from || !to || from->quantity != to->quantity) {
    refuse("{} is not a unit of {}; give {}", excerpt(unit), short_name(measure),
           unit_of(measure).empty() ? "a plain number" : unit_of(measure));
  }
  // A difference of temperatures is the same in °C and in K.
  if (measure == Measure(Quantity::supercooled_range)) from->offset = 0;
  return convert(value, *from, *to);
}

/// A number and what follows it.
std::pair<double, std::string_view> split_amount(std::string_view text) {
  for (std::size_t length = std::min<std::size_t>(text.size(), 32); length > 0; --length) {
    const auto number = parse_number(text.substr(0, length));
    if (!number) continue;
    const std::string_view unit = trim(text.substr(length));
    if (unit.starts_with(',')) refuse("use a decimal point, and one --want for each wish");
    if (unit.starts_with('-')) refuse("write a range with a colon, as in 'E=80:100'");
    return {*number, unit};
  }
  refuse("{} is not a number", excerpt(text));
}

/// The unit that a bare number was plainly meant in, or nothing. Taken as it stands, it would give
/// a bound that every alloy meets, or none.
std::string_view meant_unit(double value, Quantity quantity) {
  const PropertyInfo& about = info(quantity);
  const bool low = value > 0 && value < about.lowest;
  const bool high = value > 10 * about.highest;
  if (about.unit == "HV" && low) return "GPa";
  if (about.unit == "K" && low) return "°C";
  if (about.unit == "%" && low) return "fraction";
  if (about.unit == "GPa" && high) return "MPa";
  return quantity == Quantity::density && high ? "kg/m3" : "";
}

void refuse_other_unit(double value, Quantity quantity) {
  const std::string_view meant = meant_unit(value, quantity);
  if (meant.empty()) return;
  refuse(
      "no alloy has {0} {1:g} {2}; write the unit after the number, as in '{1:g} {3}', which "
      "is {4:.4g} {2}",
      info(quantity).short_name, value, info(quantity).unit, meant,
      in_own_unit(value, meant, quantity));
}

double read_amount(std::string_view text, Measure measure, std::string_view implied_unit = "") {
  const auto [number, unit] = split_amount(text);
  const double value = in_own_unit(number, unit.empty() ? implied_unit : unit, measure);
  if (value < 0) refuse("{} cannot be negative", short_name(measure));
  if (std::isinf(value)) refuse("{} is too large", excerpt(text));
  const Quantity* quantity = std::get_if<Quantity>(&measure);
  if (quantity != nullptr && unit.empty() && implied_unit.empty()) {
    refuse_other_unit(value, *quantity);
  }
  if (std::holds_alternative<Chance>(measure) && value > 1) {
    refuse("{} is a probability, from 0 to 1", short_name(measure));
  }
  return value;
}

// A unit after the second number serves both.
Bound read_interval(Measure measure, std::string_view first, std::string_view second) {
  const double a = read_amount(first, measure, split_amount(second).second);
  const double b = read_amount(second, measure);
  return {measure, std::min(a, b), std::max(a, b)};
}

void add_comparison(Goals& goals, std::string_view name, Sign sign, std::string_view amount) {
  const Measure measure = parse_measure(name);
  const auto ends = split(amount, ':');
  if (sign == Sign::equal && ends.size() == 2) {
    goals.add_bound(read_interval(measure, ends[0], ends[1]));
    return;
  }
  const double value = read_amount(amount, measure);
  if (value == 0 && sign != Sign::at_least) refuse("{} is always above 0", short_name(measure));
  if (sign == Sign::at_least) goals.add_bound({.measure = measure, .lowest = value});
  if (sign == Sign::at_most) goals.add_bound({.measure = measure, .highest = value});
  if (sign != Sign::equal) return;
  if (!std::holds_alternative<Quantity>(measure)) refuse("bound a probability with >=");
  for (const Target& target : goals.targets) {
    if (measure == Measure(target.quantity)) refuse("{} has a target already", short_name(measure));
  }
  goals.targets.push_back({std::get<Quantity>(measure), value});
}

void add_wish_text(Goals& goals, std::string_view text) {
  const auto [terms, signs] = split_comparison(text);
  if (signs.size() == 1 && parse_number(terms[0].substr(0, 1))) {
    constexpr std::array<Sign, 3> kMirrored = {Sign::at_most, Sign::at_least, Sign::equal};
    add_comparison(goals, terms[1], kMirrored[static_cast<std::size_t>(signs[0])], terms[0]);
  } else if (signs.size() == 1) {
    add_comparison(goals, terms[0], signs[0], terms[1]);
  } else if (signs.size() == 2 && signs[0] == signs[1] && signs[0] != Sign::equal &&
             parse_number(terms[0].substr(0, 1))) {
    goals.add_bound(read_interval(parse_measure(terms[1]), terms[0], terms[2]));
  } else {
    refuse(
        "give one wish such as 'E>=180', 'E=80:100' or 'yield=4', in quotes so that the shell "
        "leaves > and < alone");
  }
}

std::string spaced_unit(Measure measure) {
  return unit_of(measure).empty() ? "" : fmt::format(" {}", unit_of(measure));
}

}  // namespace

Measure parse_measure(std::string_view name) {
  const std::string lowered = lowercase(trim(name));
  const auto* const chance = std::find(kChanceNames.begin(), kChanceNames.end(), lowered);
  if (chance != kChanceNames.end()) return static_cast<Chance>(chance - kChanceNames.begin());
  try {
    return parse_quantity(name);
  } catch (const InputError& error) {
    refuse("{}, {}", error.what(), fmt::join(kChanceNames, ", "));
  }
}

std::string_view short_name(Measure measure) {
  if (const Quantity* quantity = std::get_if<Quantity>(&measure)) return info(*quantity).short_name;
  return kChanceNames[static_cast<std::size_t>(std::get<Chance>(measure))];
}

std::string_view column_name(Measure measure) {
  const Quantity* quantity = std::get_if<Quantity>(&measure);
  return quantity != nullptr ? info(*quantity).column : short_name(measure);
}

void Goals::add_want(std::string_view text) {
  try {
    add_wish_text(*this, text);
  } catch (const InputError& error) {
    refuse("--want {}: {}", excerpt(text), error.what());
  }
}

void Goals::add_bound(const Bound& bound) {
  const auto same = [&](const Bound& other) { return other.measure == bound.measure; };
  if (find_bound(bound.measure) == nullptr) bounds.push_back({bound.measure});
  Bound& kept = *std::find_if(bounds.begin(), bounds.end(), same);
  kept.lowest = std::max(kept.lowest, bound.lowest);
  kept.highest = std::min(kept.highest, bound.highest);
  if (kept.lowest >= kept.highest) {
    refuse(
        "{} would have to be above {:g} and below {:g}; widen the bounds, or give a target "
        "with =",
        short_name(bound.measure), kept.lowest, kept.highest);
  }
}

void Goals::add_objective(const Objective& objective) {
  for (const Objective& other : objectives) {
    if (other.measure != objective.measure) continue;
    if (other.maximize == objective.maximize) return;
    refuse("{} cannot be both maximized and minimized", short_name(objective.measure));
  }
  if (objectives.size() == kMostObjectives) {
    refuse("give at most {} objectives, and bound the rest with --want", kMostObjectives);
  }
  objectives.push_back(objective);
}

const Bound* Goals::find_bound(Measure measure) const {
  const auto found = std::find_if(bounds.begin(), bounds.end(),
                                  [&](const Bound& bound) { return bound.measure == measure; });
  return found == bounds.end() ? nullptr : &*found;
}

std::vector<Measure> Goals::measures() const {
  std::vector<Measure> all;
  const auto add = [&](Measure measure) {
    if (std::find(all.begin(), all.end(), measure) == all.end()) all.push_back(measure);
  };
  for (const Objective& objective : objectives) add(objective.measure);
  for (const Target& target : targets) add(target.quantity);
  for (const Bound& bound : bounds) add(bound.measure);
  return all;
}

bool Goals::mention(Measure measure) const {
  const std::vector<Measure> all = measures();
  return std::find(all.begin(), all.end(), measure) != all.end();
}

std::string spell(const Bound& bound) {
  const std::string_view name = short_name(bound.measure);
  const std::string unit = spaced_unit(bound.measure);
  if (std::isinf(bound.highest)) return fmt::format("{}>={:g}{}", name, bound.lowest, unit);
  if (bound.lowest == 0) return fmt::format("{}<={:g}{}", name, bound.highest, unit);
  return fmt::format("{}={:g}:{:g}{}", name, bound.lowest, bound.highest, unit);
}

std::string spell(const Target& target) {
  return fmt::format("{}={:g}{}", short_name(target.quantity), target.value,
                     spaced_unit(target.quantity));
}

}  // namespace glassforge::alloy::design
