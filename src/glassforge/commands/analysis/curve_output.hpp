#pragma once

#include <string_view>

#include "glassforge/analysis/curve/curve.hpp"
#include "glassforge/commands/command.hpp"

namespace glassforge::commands {

/// Adds the curve's row to the table "curve" (made if missing), its notes, and its chart if wanted.
void add_curve(Result& result, std::string_view file, const analysis::CurveResult& curve,
               bool with_chart);

}  // namespace glassforge::commands
