#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace glassforge::md {

struct ValueAndSlope {
  double value = 0;
  double slope = 0;
};

/// A Spline whose pieces may lie anywhere, as on a GPU.
struct SplineView {
  /// Ascending powers of the position within a piece, which runs from 0 to 1.
  using Piece = std::array<double, 4>;

  const Piece* pieces;
  std::size_t count;
  double inverse_step;
  double end;

  /// Below zero the first piece goes on. Past the end, value and slope are those at the end.
  constexpr ValueAndSlope operator()(double x) const {
    const double position = x * inverse_step;
    const auto last = static_cast<double>(count - 1);
    const auto index = static_cast<std::size_t>(position > 0 ? std::min(position, last) : 0);
    const double t = std::min(position - static_cast<double>(index), 1.0);
    const Piece& c = pieces[index];
    return {((c[3] * t + c[2]) * t + c[1]) * t + c[0],
            ((3 * c[3] * t + 2 * c[2]) * t + c[1]) * inverse_step};
  }

  /// The same, but linear past the end.
  constexpr ValueAndSlope extended(double x) const {
    ValueAndSlope result = (*this)(x);
    if (x > end) result.value += result.slope * (x - end);
    return result;
  }
};

/// A function tabulated at 0, step, 2 step ... and joined by cubic Hermite pieces whose slopes are
/// five-point differences. That is how LAMMPS reads the same table.
class Spline {
 public:
  using Piece = SplineView::Piece;

  Spline() = default;
  /// At least five values.
  Spline(std::span<const double> values, double step);

  double step() const { return step_; }
  /// Where the table ends.
  double end() const { return step_ * static_cast<double>(pieces_.size()); }
  const std::vector<Piece>& pieces() const { return pieces_; }

  SplineView view() const { return {pieces_.data(), pieces_.size(), inverse_step_, end()}; }

  ValueAndSlope operator()(double x) const { return view()(x); }

  bool operator==(const Spline&) const = default;

 private:
  std::vector<Piece> pieces_;
  double step_ = 0;
  double inverse_step_ = 0;
};

}  // namespace glassforge::md
