#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/lab/run.hpp"

namespace glassforge::lab {

/// A hold has a time alone. A ramp has a target, and a rate, a time or neither.
struct HeatStep {
  std::optional<double> target_K;
  std::optional<double> rate_K_per_s;
  std::optional<double> time_ps;

  bool operator==(const HeatStep&) const = default;
};

using HeatTreatment = std::vector<HeatStep>;

/// "ramp to 700 K at 1e12 K/s, hold 2 ns, ramp to 300 K in 50 ps".
HeatTreatment parse_heat_treatment(std::string_view text);

/// As in 1,5 or 10,000: where commas part the items of a list, such a number would be two.
bool has_comma_in_number(std::string_view text);

/// In the words that parse_heat_treatment() reads.
std::string describe(const HeatTreatment& treatment);

/// Adds a segment like `pattern` for each step, as a stage "cool", "heat" or "hold", from the
/// pattern's start temperature on. A ramp with neither rate nor time takes `usual_rate_K_per_s`,
/// and is refused without one.
void add_heat_treatment(Plan& plan, const HeatTreatment& treatment, md::Segment pattern,
                        std::optional<double> usual_rate_K_per_s);

}  // namespace glassforge::lab
