#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/atoms/box.hpp"

namespace glassforge::atoms {

inline constexpr std::size_t kMostAtoms = 500'000'000;
inline constexpr std::size_t kMostTypes = 1000;

/// What one atom type is.
struct Species {
  std::string symbol;   ///< "Cu"; empty if nothing tells.
  double mass_amu = 0;  ///< The file's own, else the element's; 0 if nothing tells.

  bool operator==(const Species&) const = default;
};

/// The element with its standard mass. Refuses what is not an element's symbol.
Species species_of(std::string_view symbol);

/// Atoms in a box at one moment, in order of rising id.
struct Frame {
  Box box;
  std::vector<Species> species;
  std::vector<std::int64_t> ids;
  std::vector<std::uint16_t> types;  ///< Indices into `species`, so a file's type 1 is 0.
  std::vector<Vec3> positions;       ///< Å. They may lie outside the box.
  std::vector<Vec3> velocities;      ///< Å/fs; empty if unknown.
  std::vector<Image> images;         ///< Box crossings so far; empty if unknown.
  std::optional<std::int64_t> step;
  std::optional<double> time_fs;
  /// False for a dump without ids, whose rows may be other atoms in each frame.
  bool has_own_ids = true;

  std::size_t size() const { return positions.size(); }

  /// Appends an atom with the next id. Velocities and images are left to the caller.
  void add(std::size_t type, const Vec3& position);

  /// The symbol, or "type2" for a type without one.
  std::string type_name(std::size_t type) const;
  /// Atoms of each type.
  std::vector<std::size_t> type_counts() const;
  /// Nothing if an atom's mass is unknown.
  std::optional<double> density_g_cm3() const;
};

/// Moves atoms into the box along periodic axes, counting the crossings if `images` is in use.
void wrap(Frame& frame);

/// So many copies along each edge, wrapped, with ids from 1 and without images.
Frame replicate(const Frame& frame, const std::array<int, 3>& copies);

/// A frame from arrays such as those of ase.Atoms. A cell in another orientation than a Box's is
/// turned by align_cell(), atoms and all. `velocities` may be empty.
Frame frame_from_cell(const std::array<Vec3, 3>& edges, const std::array<bool, 3>& periodic,
                      const std::vector<std::string>& symbols, std::vector<Vec3> positions,
                      std::vector<Vec3> velocities = {});

}  // namespace glassforge::atoms
