#include "glassforge/md/schedule.hpp"

#include <cassert>
#include <cmath>

#include "glassforge/core/constants.hpp"
#include "glassforge/core/error.hpp"

namespace glassforge::md {
namespace {

bool is_positive_number(double value) { return std::isfinite(value) && value > 0; }

void validate_thermostat(const Segment& segment) {
  for (const double kelvin : {segment.start_temperature_K, segment.end_temperature_K}) {
    if (!std::isfinite(kelvin) || kelvin < 0) {
      refuse("the temperature must be 0 K or more, not {} K", kelvin);
    }
  }
  if (!is_positive_number(segment.thermostat_time_fs)) {
    refuse("the thermostat's time must be positive, not {} fs", segment.thermostat_time_fs);
  }
}

void validate_axis(const Segment& segment, const Axis& axis) {
  if (axis.mode == AxisMode::free) {
    if (!segment.thermostat) refuse("a free axis needs the thermostat; give a temperature");
    if (!std::isfinite(axis.stress_GPa)) refuse("{} GPa is not a stress", axis.stress_GPa);
    if (!is_positive_number(segment.barostat_time_fs)) {
      refuse("the barostat's time must be positive, not {} fs", segment.barostat_time_fs);
    }
  }
  if (axis.mode == AxisMode::driven) {
    const double strain = axis.strain_rate_per_s * kSeconds_per_fs * segment.timestep_fs *
                          static_cast<double>(segment.steps);
    if (!is_positive_number(1 + strain)) {
      refuse("a strain of {} leaves no box; lower the strain rate or the steps", strain);
    }
  }
}

}  // namespace

Segment nve(std::int64_t steps, double timestep_fs) {
  return {.steps = steps, .timestep_fs = timestep_fs};
}

Segment nvt(std::int64_t steps, double timestep_fs, double temperature_K) {
  Segment segment = nve(steps, timestep_fs);
  segment.thermostat = true;
  segment.start_temperature_K = segment.end_temperature_K = temperature_K;
  return segment;
}

Segment npt(std::int64_t steps, double timestep_fs, double temperature_K, bool coupled) {
  Segment segment = nvt(steps, timestep_fs, temperature_K);
  segment.axes.fill({.mode = AxisMode::free});
  segment.coupled = coupled;
  return segment;
}

std::int64_t total_steps(Schedule schedule) {
  std::int64_t total = 0;
  for (const Segment& segment : schedule) total += segment.steps;
  return total;
}

SchedulePosition locate(Schedule schedule, std::int64_t steps_done) {
  assert(steps_done >= 0 && steps_done < total_steps(schedule));
  SchedulePosition position{.step = steps_done};
  for (const Segment& segment : schedule) {
    if (position.step < segment.steps) break;
    position.step -= segment.steps;
    position.segment_start_fs += static_cast<double>(segment.steps) * segment.timestep_fs;
    ++position.segment;
  }
  return position;
}

void validate(Schedule schedule) {
  for (const Segment& segment : schedule) {
    if (segment.steps < 0) refuse("the number of steps must be 0 or more, not {}", segment.steps);
    if (!is_positive_number(segment.timestep_fs)) {
      refuse("the time step must be positive, not {} fs", segment.timestep_fs);
    }
    if (segment.sample_every < 1) {
      refuse("samples must be 1 step or more apart, not {}", segment.sample_every);
    }
    if (segment.thermostat) validate_thermostat(segment);
    for (const Axis& axis : segment.axes) validate_axis(segment, axis);
  }
}

}  // namespace glassforge::md
