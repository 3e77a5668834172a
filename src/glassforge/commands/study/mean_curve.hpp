#pragma once

#include <string>
#include <vector>

#include "glassforge/analysis/curve/curve.hpp"
#include "glassforge/report/chart.hpp"

namespace glassforge::commands {

/// `strain`, `stress_GPa` and `stress_sd_GPa`, as far as all the curves reach.
Table mean_curve(const std::vector<analysis::Curve>& curves);

/// A line with a band of one standard deviation, if there was more than one curve.
report::Series mean_curve_series(std::string name, const Table& mean);

}  // namespace glassforge::commands
