#pragma once

// What the titles and the preamble of a curve's table tell.

#include <optional>

#include "glassforge/core/reading/sheet.hpp"

namespace glassforge::analysis {

enum class ColumnRole {
  other,
  stress,
  force,
  strain,
  lateral_strain,
  elongation,  ///< Measured on the specimen.
  travel,      ///< Of the crosshead, unless the numbers show otherwise.
  box_length,
};

struct ColumnMeaning {
  ColumnRole role = ColumnRole::other;
  /// 'x', 'y' or 'z' for a component of a tensor.
  char axis = 0;
  /// The title names the crosshead, as in "Strain (Extension)".
  bool from_crosshead = false;
  /// A true value beside an engineering one, a set point: taken only if asked for or alone.
  bool second_choice = false;
  /// From a simulation, where a pressure may stand for a stress.
  bool simulated = false;
};

/// Knows English, German and French titles, and LAMMPS's.
ColumnMeaning column_meaning(const Heading& heading);

struct SpecimenSize {
  std::optional<double> area_mm2;
  std::optional<double> length_mm;
};

/// From rows above the header that give a name, a number and a unit.
SpecimenSize stated_specimen_size(const Sheet& sheet);

double round_section_mm2(double diameter_mm);

}  // namespace glassforge::analysis
