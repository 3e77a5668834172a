#pragma once

#include <optional>
#include <string>
#include <vector>

#include "glassforge/analysis/curve/curve.hpp"
#include "glassforge/core/reading/sheet.hpp"

namespace glassforge::analysis {

/// What the user says of a file. Whatever is left empty must be told by the file itself.
struct CurveFormat {
  /// Columns go by name, or by number from 1. These may also hold elongation and force.
  std::string strain_column;
  std::string stress_column;
  std::vector<std::string> lateral_columns;
  std::string strain_unit;
  std::string stress_unit;
  std::optional<double> area_mm2;
  std::optional<double> length_mm;
  std::optional<double> compliance_mm_per_kN;
};

struct CurveFile {
  Curve curve;
  /// Which columns, units and sizes were taken.
  std::vector<std::string> notes;
  /// Neither the file nor the user gave the strain's unit, so it was taken as a fraction.
  bool strain_unit_assumed = false;
};

CurveFile read_curve(const Sheet& sheet, const CurveFormat& format = {});

/// Any table, or each sample's pull in a LAMMPS log. "log#2" picks a log's second pull.
std::vector<CurveFile> read_curves(const Path& path, const CurveFormat& format = {});

/// Refuses a result whose size shows that a unit is wrong.
void check_units(const CurveFile& file, const CurveResult& result);

}  // namespace glassforge::analysis
