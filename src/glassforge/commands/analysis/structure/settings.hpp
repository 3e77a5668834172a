#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/atoms/frame.hpp"
#include "glassforge/commands/arguments.hpp"

namespace glassforge::commands {

/// The value of --frames. Frames count from 1, and both ends are included.
struct FrameChoice {
  explicit FrameChoice(const std::string& text);

  bool takes(std::size_t number) const { return number >= first && (number - first) % every == 0; }

  std::size_t first = 1, last = std::numeric_limits<std::size_t>::max(), every = 1;
  bool only_final = false;
};

/// The value of --radii.
class RadiusChoice {
 public:
  explicit RadiusChoice(const std::vector<std::string>& texts);

  bool is_radical() const { return !table_.empty() || !radii_A_.empty(); }
  /// Refuses a type that has none.
  double radius_A(const atoms::Frame& frame, std::size_t type) const;

 private:
  std::string table_;
  std::map<std::string, double> radii_A_;  ///< By symbol or "type2".
};

/// What a run of `structure` was asked for. It measures only what its outputs need.
struct StructureSettings {
  explicit StructureSettings(const Arguments& arguments);

  bool gives(std::string_view name) const { return everything || table == name; }

  std::string table;
  bool everything = false;  ///< For a report.
  bool voronoi = false, coordination = false, crystallinity = false, rdf = false;

  RadiusChoice radii;
  double edge_threshold_A = 0, face_threshold_A2 = 0;
  std::optional<double> cutoff_A, q_per_A, timestep_fs;
  double rdf_range_A = 0, rdf_bin_A = 0;
};

/// Far enough for the order of a glass to have died away.
inline constexpr double kStructureFactorRange_A = 20;

}  // namespace glassforge::commands
