#include "glassforge/lab/heat_treatment.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "glassforge/core/text.hpp"

namespace glassforge::lab {
namespace {

constexpr std::int64_t kSamplesPerHeatStep = 200;
constexpr double kHottestRamp_K = 20'000;

/// Reads one step, in lower case, from left to right.
class HeatStepReader {
 public:
  explicit HeatStepReader(std::string_view text) : text_(text), lowered_(lowercase(text)) {}

  HeatStep read() {
    HeatStep step;
    if (skip("hold")) {
      skip("for");
      step.time_ps = time_ps();
    } else if (skip("ramp")) {
      skip("to");
      step.target_K = number("a temperature in K");
      skip("k");
      if (*step.target_K > kHottestRamp_K) expected("a temperature below 20000 K");
      if (skip("at")) {
        step.rate_K_per_s = rate_K_per_s();
      } else if (skip("in")) {
        step.time_ps = time_ps();
      }
    } else {
      expected("'ramp' or 'hold'");
    }
    if (!rest().empty()) expected(fmt::format("a comma before {}", excerpt(rest())));
    return step;
  }

 private:
  std::string_view rest() const { return trim(std::string_view(lowered_).substr(done_)); }

  bool skip(std::string_view word) {
    if (!rest().starts_with(word)) return false;
    done_ = rest().data() - lowered_.data() + word.size();
    return true;
  }

  double number(std::string_view what) {
    double value = 0;
    const std::string_view text = rest();
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || !std::isfinite(value) || value <= 0) {
      expected(fmt::format("{}, above zero", what));
    }
    done_ = end - lowered_.data();
    return value;
  }

  double rate_K_per_s() {
    const double value = number("a rate in K/s");
    if (skip("k/ps")) return value * 1e12;
    if (skip("k/ns")) return value * 1e9;
    skip("k/s");
    return value;
  }

  double time_ps() {
    const double value = number("a time");
    if (!std::isfinite(value * 1e3)) expected("a shorter time");
    if (skip("ps")) return value;
    if (skip("ns")) return value * 1e3;
    if (skip("fs")) return value / 1e3;
    expected("a unit after the time: fs, ps or ns");
  }

  [[noreturn]] void expected(std::string_view what) const {
    refuse(
        "schedule step {}: expected {}. Write steps like 'ramp to 700 K at 1e12 K/s, hold 2 ns, "
        "ramp to 300 K in 50 ps'",
        excerpt(text_), what);
  }

  std::string_view text_;
  std::string lowered_;
  std::size_t done_ = 0;
};

}  // namespace

bool has_comma_in_number(std::string_view text) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == ',' && is_digit(text[i - 1]) && is_digit(text[i + 1])) return true;
  }
  return false;
}

HeatTreatment parse_heat_treatment(std::string_view text) {
  if (has_comma_in_number(text)) {
    refuse("schedule {}: commas part the steps; write numbers like 1.5 and 1000", excerpt(text));
  }
  std::string steps(text);
  std::replace_if(
      steps.begin(), steps.end(), [](char c) { return c == ';' || c == '\n'; }, ',');
  HeatTreatment treatment;
  for (const std::string_view step : split(steps, ',')) {
    if (!step.empty()) treatment.push_back(HeatStepReader(step).read());
  }
  if (treatment.empty()) refuse("the schedule is empty; give steps such as 'hold 2 ns'");
  return treatment;
}

std::string describe(const HeatTreatment& treatment) {
  std::vector<std::string> steps;
  for (const HeatStep& step : treatment) {
    std::string words = step.target_K ? fmt::format("ramp to {} K", *step.target_K) : "hold";
    if (step.rate_K_per_s) words += fmt::format(" at {} K/s", *step.rate_K_per_s);
    if (step.time_ps) words += fmt::format("{} {} ps", step.target_K ? " in" : "", *step.time_ps);
    steps.push_back(std::move(words));
  }
  return join(steps);
}

void add_heat_treatment(Plan& plan, const HeatTreatment& treatment, md::Segment pattern,
                        std::optional<double> usual_rate_K_per_s) {
  for (const HeatStep& step : treatment) {
    pattern.end_temperature_K = step.target_K.value_or(pattern.start_temperature_K);
    const double rise_K = pattern.end_temperature_K - pattern.start_temperature_K;
    const auto rate = step.rate_K_per_s ? step.rate_K_per_s : usual_rate_K_per_s;
    if (!step.time_ps && !rate) {
      refuse("schedule step '{}' needs a rate ('at 1e12 K/s') or a time ('in 50 ps')",
             describe({step}));
    }
    const double time_ps = step.time_ps.value_or(std::abs(rise_K) / rate.value_or(1) * 1e12);
    pattern.steps = steps_for(time_ps, pattern.timestep_fs);
    pattern.sample_every = sample_interval(pattern.steps, kSamplesPerHeatStep);
    plan.add(rise_K < 0 ? "cool" : rise_K > 0 ? "heat" : "hold", pattern);
    pattern.start_temperature_K = pattern.end_temperature_K;
  }
}

}  // namespace glassforge::lab
