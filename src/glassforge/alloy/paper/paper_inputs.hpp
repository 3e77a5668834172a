#pragma once

// The inputs of Galimzyanov, Doronina and Mokshin, Metals 13, 812 (2023), Table 1 and equation 1.

#include <array>
#include <bitset>
#include <cmath>
#include <span>
#include <string_view>

#include "glassforge/core/chemistry/composition.hpp"
#include "glassforge/learn/algebra/dense.hpp"
#include "glassforge/learn/archive.hpp"

namespace glassforge::alloy {

enum class PaperInput : std::size_t {
  atomic_number,
  mass_fraction,
  atomic_mass,
  covalent_radius,
  ionization_energy,
  electronegativity,
  thermal_conductivity,
  specific_heat,
  density,
  melting_point,
  boiling_point,
};

inline constexpr std::size_t kPaperInputCount = 11;
inline constexpr std::size_t kPaperComponents = 7;

using PaperInputSet = std::bitset<kPaperInputCount>;

constexpr std::size_t index(PaperInput input) { return static_cast<std::size_t>(input); }

std::string_view name(PaperInput input);

/// Any input but the mass fraction, which belongs to the alloy.
double paper_input(PaperInput input, Element element);

/// Maps the smallest and largest known values to 0 and 1.
struct MinMaxScale {
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;

  void include(double value);
  double scaled(double value) const {
    return highest > lowest ? (value - lowest) / (highest - lowest) : 0;
  }
  double restored(double scaled) const { return lowest + scaled * (highest - lowest); }
};

/// Turns alloys into rows of scaled inputs: a group for each of seven elements, largest atomic
/// share first. Unused groups are zero.
class PaperEncoder {
 public:
  /// Each property has one scale for all seven groups, taken from these alloys.
  PaperEncoder(std::span<const Composition> alloys, PaperInputSet used);
  /// With all inputs.
  explicit PaperEncoder(learn::ArchiveReader& archive);
  void write(learn::ArchiveWriter& archive) const;

  std::size_t width() const { return kPaperComponents * used_.count(); }

  /// Elements after the seventh are not seen.
  void encode(std::span<const Composition> alloys, learn::FloatMatrix& rows) const;

 private:
  void tabulate();

  PaperInputSet used_;
  std::array<MinMaxScale, kPaperInputCount> scales_;
  /// For each element, the scaled values of the used inputs.
  std::array<std::array<float, kPaperInputCount>, kElementCount> groups_{};
};

}  // namespace glassforge::alloy
