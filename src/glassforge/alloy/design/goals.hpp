#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "glassforge/alloy/prediction.hpp"

namespace glassforge::alloy::design {

enum class Chance {
  glass,
  bulk,
  success,  ///< Of forming a glass that meets every bound.
};

/// What a goal is about.
using Measure = std::variant<Quantity, Chance>;

Measure parse_measure(std::string_view name);
std::string_view short_name(Measure measure);
std::string_view column_name(Measure measure);

struct Bound {
  Measure measure;
  double lowest = 0;
  double highest = std::numeric_limits<double>::infinity();
};

struct Target {
  Quantity quantity = Quantity::E;
  double value = 0;
};

struct Objective {
  Measure measure;
  bool maximize = true;
};

inline constexpr std::size_t kMostObjectives = 8;

/// What the user wants of an alloy, in the units of the quantities' columns.
struct Goals {
  /// One for each measure.
  std::vector<Bound> bounds;
  std::vector<Target> targets;
  std::vector<Objective> objectives;

  /// Reads "E>=180", "yield<=2500 MPa", "80<=E<=100", "E=80:100" or the target "yield=4".
  void add_want(std::string_view text);
  /// Narrows the measure's bound if it has one.
  void add_bound(const Bound& bound);
  void add_objective(const Objective& objective);

  const Bound* find_bound(Measure measure) const;
  /// Each once: those of the objectives, the targets and then the bounds.
  std::vector<Measure> measures() const;
  bool mention(Measure measure) const;
};

/// As add_want() reads it, with its unit: "E>=180 GPa".
std::string spell(const Bound& bound);
std::string spell(const Target& target);

}  // namespace glassforge::alloy::design
