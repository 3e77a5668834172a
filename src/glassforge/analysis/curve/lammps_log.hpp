#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/core/reading/sheet.hpp"

namespace glassforge::analysis {

/// A thermo column that holds a normal pressure or a multiple of one.
struct PressureColumn {
  char axis = 'x';
  /// Gives stress, with tension positive. Nothing if the log does not state its units, or if the
  /// multiple is no change of unit.
  std::optional<double> to_GPa;
  /// The log's commands leave another axis periodic and without a barostat.
  bool sides_held = false;
};

using PressureColumns = std::map<std::string, PressureColumn>;

/// The thermo rows of the runs in which the sample was deformed.
struct LammpsPull {
  Sheet sheet;
  /// By title, in lower case: pxx, or v_p2 after `variable p2 equal -pxx/10000`.
  PressureColumns pressures;
  std::vector<std::string> notes;
};

bool is_lammps_log(std::string_view text);
LammpsPull read_lammps_pull(std::string_view text, const std::string& name);

}  // namespace glassforge::analysis
