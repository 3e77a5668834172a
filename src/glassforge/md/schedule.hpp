#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace glassforge::md {

enum class AxisMode : std::uint8_t {
  fixed,
  /// The barostat holds the stress along this axis.
  free,
  /// L = L0 (1 + rate t), with L0 and t from the start of the segment.
  driven,
};

struct Axis {
  AxisMode mode = AxisMode::fixed;
  double stress_GPa = 0;         ///< Of a free axis. Tension is positive.
  double strain_rate_per_s = 0;  ///< Of a driven axis.
};

/// A stretch of dynamics under one set of conditions. The default is NVE.
struct Segment {
  std::int64_t steps = 0;
  double timestep_fs = 2;

  /// The target temperature moves linearly from start to end.
  bool thermostat = false;
  double start_temperature_K = 0;
  double end_temperature_K = 0;
  double thermostat_time_fs = 100;

  /// Free axes need the thermostat.
  std::array<Axis, 3> axes{};
  /// The free axes keep their ratios. A liquid needs that, since nothing else holds its shape.
  bool coupled = false;
  /// The period of the box's oscillation at a stiffness of 100 GPa, and its damping time.
  double barostat_time_fs = 500;

  /// A Sample is taken after every so many of the segment's steps, and after its last.
  std::int64_t sample_every = 1000;
};

/// The mean potential energy in a Sample takes every so many steps.
inline constexpr std::int64_t kEnergyEvery = 50;

Segment nve(std::int64_t steps, double timestep_fs);
Segment nvt(std::int64_t steps, double timestep_fs, double temperature_K);
/// Zero stress along three free axes, coupled or each by itself.
Segment npt(std::int64_t steps, double timestep_fs, double temperature_K, bool coupled);

/// Segments that follow one another.
using Schedule = std::span<const Segment>;

std::int64_t total_steps(Schedule schedule);

struct SchedulePosition {
  std::size_t segment = 0;
  std::int64_t step = 0;  ///< Steps of that segment that are done.
  double segment_start_fs = 0;
};

/// Where the next step falls after `steps_done`, which is less than the total.
SchedulePosition locate(Schedule schedule, std::int64_t steps_done);

/// Refuses a schedule that cannot be run.
void validate(Schedule schedule);

}  // namespace glassforge::md
