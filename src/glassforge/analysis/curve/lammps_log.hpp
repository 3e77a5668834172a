#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/analysis/curve/lammps_script.hpp"
#include "glassforge/core/reading/sheet.hpp"

namespace glassforge::analysis {

/// The thermo rows of the runs in which a sample was deformed.
struct LammpsPull {
  /// Named "log#2" if the log has several pulls.
  Sheet sheet;
  PressureColumns pressures;
  /// Which lines were taken, if there was a choice.
  std::string note;
};

bool is_lammps_log(std::string_view text);

/// The pull of this number, from 1; without one, the longest pull of each sample.
std::vector<LammpsPull> read_lammps_pulls(std::string_view text, const std::string& name,
                                          std::optional<std::size_t> number);

}  // namespace glassforge::analysis
