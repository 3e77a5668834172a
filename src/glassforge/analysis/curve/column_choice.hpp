#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "glassforge/analysis/curve/columns.hpp"
#include "glassforge/analysis/curve/lammps_script.hpp"

namespace glassforge::analysis {

/// Which of a table's columns make the curve, judged by their titles and their numbers.
class ColumnChoice {
 public:
  ColumnChoice(const Sheet& sheet, PressureColumns pressures);

  const ColumnMeaning& meaning(std::size_t column) const { return meanings_[column]; }
  /// Null unless a log's commands tell that the column is a pressure.
  const PressureColumn* pressure_in(std::size_t column) const;

  /// The best columns of the first of these roles that any has; several if they are equally good.
  /// One that is called `name` comes first.
  std::vector<std::size_t> likeliest(std::string_view name,
                                     std::initializer_list<ColumnRole> roles) const;
  /// The strains or lengths of the sides.
  std::vector<std::size_t> lateral(std::size_t stress_column, std::size_t strain_column,
                                   const std::vector<double>& strain) const;

  bool includes_machine(std::size_t column) const;
  bool sides_carry_stress(std::size_t stress_column) const;

 private:
  std::vector<std::size_t> columns_of(ColumnRole role) const;
  /// How much is happening along a column's axis.
  double activity(std::size_t column) const;

  const Sheet& sheet_;
  PressureColumns pressures_;
  std::vector<ColumnMeaning> meanings_;
};

}  // namespace glassforge::analysis
