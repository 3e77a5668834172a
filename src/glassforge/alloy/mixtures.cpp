#include "glassforge/alloy/mixtures.hpp"

#include "glassforge/alloy/alloy_sample.hpp"

namespace glassforge::alloy {

MixtureGrid mixture_grid(std::span<const Composition> corners, double step_percent) {
  const std::size_t steps = steps_in_whole(step_percent);
  MixtureGrid grid;
  grid.shares.resize(corners.size());
  std::vector<Component> parts;
  for (std::size_t third = 0; third <= (corners.size() > 2 ? steps : 0); ++third) {
    for (std::size_t second = 0; second + third <= steps; ++second) {
      const std::array<std::size_t, 3> counts = {steps - second - third, second, third};
      parts.clear();
      for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        const double share = 100.0 * counts[corner] / steps;
        grid.shares[corner].push_back(share);
        for (const auto& [element, fraction] : corners[corner]) {
          parts.push_back({element, share * fraction});
        }
      }
      grid.alloys.emplace_back(parts);
    }
  }
  return grid;
}

Composition with_fraction(const Composition& alloy, Element element, double fraction) {
  const double scale = (1 - fraction) / (1 - alloy.fraction(element));
  std::vector<Component> parts = {{element, fraction}};
  for (const Component& part : alloy) {
    if (part.element != element) parts.push_back({part.element, part.fraction * scale});
  }
  return Composition(parts);
}

}  // namespace glassforge::alloy
