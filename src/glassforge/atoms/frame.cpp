#include "glassforge/atoms/frame.hpp"

#include <algorithm>

#include "glassforge/atoms/formats/type_table.hpp"
#include "glassforge/core/constants.hpp"
#include "glassforge/core/error.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::atoms {

Species species_of(std::string_view symbol) {
  const auto species = find_species(symbol);
  if (!species) refuse("{} is not an element's symbol", excerpt(symbol));
  return *species;
}

void Frame::add(std::size_t type, const Vec3& position) {
  ids.push_back(ids.empty() ? 1 : ids.back() + 1);
  types.push_back(type);
  positions.push_back(position);
}

std::string Frame::type_name(std::size_t type) const {
  return species[type].symbol.empty() ? fmt::format("type{}", type + 1) : species[type].symbol;
}

std::vector<std::size_t> Frame::type_counts() const {
  std::vector<std::size_t> counts(species.size());
  for (const std::uint16_t type : types) ++counts[type];
  return counts;
}

std::optional<double> Frame::density_g_cm3() const {
  const std::vector<std::size_t> counts = type_counts();
  double mass_amu = 0;
  for (std::size_t type = 0; type < counts.size(); ++type) {
    if (counts[type] > 0 && species[type].mass_amu == 0) return {};
    mass_amu += counts[type] * species[type].mass_amu;
  }
  return kDensity_g_cm3_per_amu_A3 * mass_amu / box.volume();
}

void wrap(Frame& frame) {
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    const Image image = frame.box.image_of(frame.positions[atom]);
    frame.positions[atom] -= frame.box.translation(image);
    if (frame.images.empty()) continue;
    for (std::size_t axis = 0; axis < 3; ++axis) frame.images[atom][axis] += image[axis];
  }
}

Frame replicate(const Frame& frame, const std::array<int, 3>& copies) {
  const auto [nx, ny, nz] = copies;
  if (std::min({nx, ny, nz}) < 1) refuse("the copies along each edge must be at least 1");
  const double atoms = 1.0 * nx * ny * nz * frame.size();
  if (atoms > kMostAtoms) {
    refuse("{} x {} x {} copies make {:g} atoms, more than the limit of {}", nx, ny, nz, atoms,
           kMostAtoms);
  }
  Frame tile = frame;
  wrap(tile);
  Frame tiled{
      .box = frame.box, .species = frame.species, .step = frame.step, .time_fs = frame.time_fs};
  Box& box = tiled.box;
  box.lengths = {nx * box.lengths.x, ny * box.lengths.y, nz * box.lengths.z};
  box.xy *= ny;
  box.xz *= nz;
  box.yz *= nz;
  tiled.ids.reserve(static_cast<std::size_t>(atoms));
  tiled.positions.reserve(static_cast<std::size_t>(atoms));
  for (int copy = 0; copy < nx * ny * nz; ++copy) {
    const Vec3 shift = frame.box.translation({copy % nx, copy / nx % ny, copy / nx / ny});
    for (std::size_t atom = 0; atom < tile.size(); ++atom) {
      tiled.add(tile.types[atom], tile.positions[atom] + shift);
    }
    tiled.velocities.insert(tiled.velocities.end(), tile.velocities.begin(), tile.velocities.end());
  }
  return tiled;
}

Frame frame_from_cell(const std::array<Vec3, 3>& edges, const std::array<bool, 3>& periodic,
                      const std::vector<std::string>& symbols, std::vector<Vec3> positions,
                      std::vector<Vec3> velocities) {
  if (positions.empty()) refuse("the structure holds no atoms");
  if (symbols.size() != positions.size() ||
      (!velocities.empty() && velocities.size() != positions.size())) {
    refuse("the structure's symbols, positions and velocities differ in number");
  }
  const AlignedCell cell = align_cell(edges);
  Frame frame{.box = cell.box, .velocities = std::move(velocities)};
  frame.box.periodic = periodic;
  std::vector<std::string_view> seen;
  for (std::size_t atom = 0; atom < positions.size(); ++atom) {
    const std::size_t type = std::find(seen.begin(), seen.end(), symbols[atom]) - seen.begin();
    if (type == seen.size()) {
      seen.emplace_back(symbols[atom]);
      frame.species.push_back(species_of(symbols[atom]));
    }
    if (!std::isfinite(norm(positions[atom]))) refuse("atom {} has no finite position", atom + 1);
    frame.add(type, cell.to_box(positions[atom]));
  }
  for (Vec3& velocity : frame.velocities) velocity = cell.to_box(velocity);
  return frame;
}

}  // namespace glassforge::atoms
