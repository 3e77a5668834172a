#include "glassforge/commands/analysis/strain_slice.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace glassforge::commands {

report::Chart strain_slice(atoms::Frame frame, const analysis::AtomicStrain& strain,
                           std::size_t axis) {
  constexpr double kMostDrawnAtoms = 20'000;
  constexpr double kThickestSlab_A = 8;
  atoms::wrap(frame);
  const atoms::Vec3& lengths = frame.box.lengths;
  std::size_t across = (axis + 1) % 3;
  std::size_t depth = (axis + 2) % 3;
  if (lengths[across] < lengths[depth]) std::swap(across, depth);
  const double thickness_A =
      std::min({kThickestSlab_A, lengths[depth], lengths[depth] * kMostDrawnAtoms / frame.size()});
  report::Series slab{.name = "Atoms"};
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const double from_middle = frame.box.fractional(frame.positions[i])[depth] - 0.5;
    if (std::abs(from_middle) * lengths[depth] > thickness_A / 2) continue;
    const atoms::Vec3 place = frame.positions[i] - frame.box.origin;
    slab.x.push_back(place[axis]);
    slab.y.push_back(place[across]);
    slab.value.push_back(strain.shear_strain[i]);
  }
  return {.title = "Local shear strain at the end",
          .caption = fmt::format("A slice {:.1f} Å thick. Von Mises strain of each atom's "
                                 "neighbours within {:.2f} Å, from the unloaded sample.",
                                 thickness_A, strain.cutoff_A),
          .x_title = fmt::format("{} (Å)", "xyz"[axis]),
          .y_title = fmt::format("{} (Å)", "xyz"[across]),
          .value_title = "Shear strain",
          .equal_axes = true,
          .series = {std::move(slab)}};
}

}  // namespace glassforge::commands
