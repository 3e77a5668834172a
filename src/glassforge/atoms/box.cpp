#include "glassforge/atoms/box.hpp"

#include <algorithm>

#include "glassforge/core/error.hpp"

namespace glassforge::atoms {

std::array<Vec3, 2> Box::bounds() const {
  return {origin + Vec3{std::min(xy, 0.0) + std::min(xz, 0.0), std::min(yz, 0.0), 0},
          origin + lengths + Vec3{std::max(xy, 0.0) + std::max(xz, 0.0), std::max(yz, 0.0), 0}};
}

Image Box::image_of(const Vec3& position) const {
  constexpr double kFarthestImage = 1e9;
  const Vec3 fraction = fractional(position);
  Image image{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!(std::abs(fraction[axis]) < kFarthestImage)) {
      refuse("the position ({:g}, {:g}, {:g}) is nowhere near the box", position.x, position.y,
             position.z);
    }
    if (periodic[axis]) image[axis] = static_cast<std::int32_t>(std::floor(fraction[axis]));
  }
  return image;
}

Vec3 Box::nearest_image(const Vec3& vector) const {
  Vec3 whole = in_edges(vector);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    whole[axis] = periodic[axis] ? std::rint(whole[axis]) : 0;
  }
  return vector - from_edges(whole);
}

AlignedCell align_cell(const std::array<Vec3, 3>& edges) {
  const auto& [a, b, c] = edges;
  const Vec3 normal = cross(a, b);
  const double volume = dot(normal, c);
  if (!(std::abs(volume) > 1e-9 * norm(a) * norm(b) * norm(c))) refuse("the cell has no volume");

  AlignedCell cell;
  cell.axes[0] = a / norm(a);
  cell.axes[2] = normal / norm(normal);
  cell.axes[1] = cross(cell.axes[2], cell.axes[0]);
  if (volume < 0) cell.axes[2] = -cell.axes[2];

  // What rounding leaves of a tilt must not make an orthogonal cell triclinic.
  const auto tilt = [&](std::size_t axis, const Vec3& edge) {
    const double along = dot(cell.axes[axis], edge);
    return std::abs(along) < 1e-13 * norm(edge) ? 0 : along;
  };
  cell.box.lengths = {norm(a), dot(cell.axes[1], b), dot(cell.axes[2], c)};
  cell.box.xy = tilt(0, b);
  cell.box.xz = tilt(0, c);
  cell.box.yz = tilt(1, c);
  return cell;
}

}  // namespace glassforge::atoms
