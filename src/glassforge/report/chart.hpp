#pragma once

#include <string>
#include <vector>

namespace glassforge::report {

/// Numbers that are missing are left out of the drawing. All text is shown as text.
struct Series {
  enum class Style {
    points,    ///< x (or categories) and y; with `value`, coloured by it.
    line,      ///< With y_low and y_high, a band around it.
    guide,     ///< A dashed line for comparison: a fit, the diagonal, a bound.
    bars,      ///< categories (or x) and y.
    heat_map,  ///< categories across, row_names down, and `value` row by row.
    ternary,   ///< x, y and z are the three shares; coloured by `value`.
  };

  std::string name;
  Style style = Style::points;
  std::vector<double> x;
  std::vector<std::string> categories;
  std::vector<double> y;
  std::vector<double> z;
  std::vector<double> x_low, x_high, y_low, y_high;
  std::vector<std::string> row_names;
  std::vector<double> value;
  /// One tooltip a point, such as its formula.
  std::vector<std::string> labels;
};

/// Axis titles carry their unit: "Stress (GPa)".
struct Chart {
  std::string title;
  std::string caption;
  std::string x_title;
  std::string y_title;
  std::string z_title;
  std::string value_title;
  bool log_x = false;
  bool log_y = false;
  bool equal_axes = false;
  /// Colours run from -1 to 1 through white, as for correlations.
  bool signed_values = false;
  /// One of many small charts in a grid.
  bool small = false;
  std::vector<Series> series;
};

}  // namespace glassforge::report
