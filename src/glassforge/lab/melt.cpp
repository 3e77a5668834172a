#include "glassforge/lab/melt.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "glassforge/core/constants.hpp"
#include "glassforge/core/random.hpp"

namespace glassforge::lab {
namespace {

/// The whole numbers nearest to the composition that total `count` (largest remainders).
std::vector<std::size_t> whole_atoms(const Composition& composition, std::size_t count) {
  std::vector<std::size_t> counts;
  std::vector<double> remainders;
  for (const Component& part : composition) {
    const double share = part.fraction * static_cast<double>(count);
    counts.push_back(static_cast<std::size_t>(share));
    remainders.push_back(share - std::floor(share));
  }
  while (std::reduce(counts.begin(), counts.end()) < count) {
    const auto largest = std::max_element(remainders.begin(), remainders.end());
    ++counts[largest - remainders.begin()];
    *largest = -1;
  }
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) continue;
    refuse("{} atoms of {} would hold no {}; use at least {:.0f} atoms, or leave it out", count,
           composition.formula(), composition[i].element.symbol(),
           std::ceil(1 / composition[i].fraction));
  }
  return counts;
}

/// The most even grid with at least so many sites.
std::array<std::size_t, 3> grid_for(std::size_t count, const atoms::Vec3& lengths) {
  std::array<std::size_t, 3> cells = {1, 1, 1};
  const auto next_spacing = [&](std::size_t k) { return lengths[k] / (cells[k] + 1.0); };
  while (cells[0] * cells[1] * cells[2] < count) {
    std::size_t roomiest = 0;
    for (std::size_t k = 1; k < 3; ++k) {
      if (next_spacing(k) > next_spacing(roomiest)) roomiest = k;
    }
    ++cells[roomiest];
  }
  return cells;
}

}  // namespace

std::vector<std::string> symbols_of(const Composition& composition) {
  std::vector<std::string> symbols;
  for (const Component& part : composition) symbols.emplace_back(part.element.symbol());
  std::sort(symbols.begin(), symbols.end());
  return symbols;
}

Composition composition_of(const atoms::Frame& frame) {
  const std::vector<std::size_t> counts = frame.type_counts();
  std::vector<Component> amounts;
  for (std::size_t type = 0; type < counts.size(); ++type) {
    if (counts[type] == 0) continue;
    amounts.push_back(
        {parse_element(frame.species[type].symbol), static_cast<double>(counts[type])});
  }
  return Composition(amounts);
}

double estimated_atomic_volume_A3(const Composition& composition) {
  double molar_volume_cm3 = 0;
  for (const auto& [element, fraction] : composition) {
    // Metalloids take less room in a metal than in their own open crystals.
    molar_volume_cm3 += fraction * std::min(element->molar_volume_cm3, element->miedema_volume_cm3);
  }
  return molar_volume_cm3 * 1e24 / kAvogadro_per_mol;
}

double default_melt_temperature_K(const Composition& composition) {
  return 100 * std::ceil(1.4 * composition.mean(&ElementData::melting_point_K) / 100);
}

bool is_surely_solid(const Composition& composition, double temperature_K) {
  return temperature_K <= 0.35 * composition.mean(&ElementData::melting_point_K);
}

atoms::Frame disordered_start(const Composition& composition, const md::Potential& potential,
                              std::size_t count, const atoms::Vec3& lengths_A, std::uint64_t seed) {
  constexpr std::uint16_t kVacant = atoms::kMostTypes;
  const std::vector<std::size_t> counts = whole_atoms(composition, count);
  const std::array<std::size_t, 3> cells = grid_for(count, lengths_A);
  std::vector<std::uint16_t> sites;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    sites.insert(sites.end(), counts[i], potential.species_of(composition[i].element.symbol()));
  }
  sites.resize(cells[0] * cells[1] * cells[2], kVacant);
  Random random(seed, "disordered start");
  random.shuffle(sites);

  atoms::Frame frame;
  frame.box.lengths = lengths_A;
  for (std::size_t type = 0; type < potential.species(); ++type) {
    frame.species.push_back({potential.symbols[type], potential.masses_amu[type]});
  }
  for (std::size_t site = 0; site < sites.size(); ++site) {
    if (sites[site] == kVacant) continue;
    const std::array cell = {site % cells[0], site / cells[0] % cells[1],
                             site / cells[0] / cells[1]};
    atoms::Vec3 position;
    for (std::size_t k = 0; k < 3; ++k) {
      position[k] = (cell[k] + random.uniform(0.47, 0.53)) * lengths_A[k] / cells[k];
    }
    frame.add(sites[site], position);
  }
  return frame;
}

double mean_squared_displacement_A2(const atoms::Frame& earlier, const atoms::Frame& later) {
  const auto move = [&](std::size_t i) {
    return later.positions[i] - later.box.cartesian(earlier.box.fractional(earlier.positions[i]));
  };
  atoms::Vec3 drift;
  for (std::size_t i = 0; i < later.size(); ++i) drift += move(i) / later.size();
  std::vector<double> sums(later.species.size());
  for (std::size_t i = 0; i < later.size(); ++i) {
    const atoms::Vec3 own = move(i) - drift;
    sums[later.types[i]] += dot(own, own);
  }
  const std::vector<std::size_t> counts = later.type_counts();
  const std::size_t enough = std::clamp<std::size_t>(
      later.size() / 20, 1, *std::max_element(counts.begin(), counts.end()));
  double slowest = std::numeric_limits<double>::infinity();
  for (std::size_t type = 0; type < counts.size(); ++type) {
    if (counts[type] >= enough) slowest = std::min(slowest, sums[type] / counts[type]);
  }
  return slowest;
}

double relative_displacement(double displacement_A2, const atoms::Frame& frame) {
  return displacement_A2 / std::pow(frame.box.volume() / frame.size(), 2.0 / 3);
}

Flow judge_flow(double displacement_A2, const atoms::Frame& frame, double time_ps,
                double temperature_K) {
  constexpr double kFlowingDisplacement = 0.3;
  if (relative_displacement(displacement_A2, frame) > kFlowingDisplacement) return Flow::liquid;
  const bool told =
      time_ps >= kShortestFlowTest_ps || is_surely_solid(composition_of(frame), temperature_K);
  return told ? Flow::solid : Flow::unknown;
}

}  // namespace glassforge::lab
