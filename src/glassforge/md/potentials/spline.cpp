#include "glassforge/md/potentials/spline.hpp"

#include <cassert>

namespace glassforge::md {
namespace {

/// Per step, by the widest central difference that fits.
double slope_at_knot(std::span<const double> f, std::size_t i) {
  const std::size_t last = f.size() - 1;
  if (i == 0) return f[1] - f[0];
  if (i == last) return f[last] - f[last - 1];
  if (i == 1 || i == last - 1) return (f[i + 1] - f[i - 1]) / 2;
  return (f[i - 2] - f[i + 2] + 8 * (f[i + 1] - f[i - 1])) / 12;
}

}  // namespace

Spline::Spline(std::span<const double> values, double step) : step_(step), inverse_step_(1 / step) {
  assert(values.size() >= 5);
  pieces_.reserve(values.size() - 1);
  for (std::size_t i = 0; i + 1 < values.size(); ++i) {
    const double rise = values[i + 1] - values[i];
    const double left = slope_at_knot(values, i);
    const double right = slope_at_knot(values, i + 1);
    pieces_.push_back({values[i], left, 3 * rise - 2 * left - right, left + right - 2 * rise});
  }
}

}  // namespace glassforge::md
