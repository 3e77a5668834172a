#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "glassforge/analysis/structure/atomic_strain.hpp"
#include "glassforge/analysis/structure/coordination.hpp"
#include "glassforge/analysis/structure/crystallinity.hpp"
#include "glassforge/analysis/structure/rdf.hpp"
#include "glassforge/analysis/structure/self_motion.hpp"
#include "glassforge/analysis/structure/voronoi.hpp"
#include "glassforge/commands/analysis/structure/settings.hpp"
#include "glassforge/core/table.hpp"

namespace glassforge::commands {

/// One frame and what was measured of it.
struct SurveyedFrame {
  std::size_t number = 0;
  std::shared_ptr<const atoms::Frame> frame;
  /// The frame with the survey's kinds for types.
  std::shared_ptr<const atoms::Frame> by_kind;
  std::optional<analysis::Voronoi> voronoi;
  std::optional<analysis::Coordination> coordination;
  std::optional<analysis::Crystallinity> crystallinity;
  std::optional<analysis::AtomicStrain> strain;
  std::optional<analysis::RadialDistribution> rdf;
};

/// Leaves out missing values.
class PresentMean {
 public:
  void add(double value) {
    if (std::isnan(value)) return;
    sum_ += value;
    ++count_;
  }
  double value() const { return count_ > 0 ? sum_ / count_ : kMissing; }
  std::size_t count() const { return count_; }

 private:
  double sum_ = 0;
  std::size_t count_ = 0;
};

/// The atoms of one element, whatever their types, or of one type without an element.
struct AtomKind {
  std::string name;
  atoms::Species species;
  double radius_A = 0;
  std::size_t atoms = 0;  ///< Summed over frames, as are the others.
  std::map<analysis::VoronoiIndex, std::size_t> voronoi_counts;
  PresentMean volume_A3, faces, five_fold_symmetry, crystalline, neighbours;
  std::vector<PresentMean> neighbours_of_kind, warren_cowley;
};

/// The running totals of `structure` over a trajectory.
struct StructureSurvey {
  StructureSurvey(StructureSettings settings, std::shared_ptr<const atoms::Frame> reference,
                  const Context& context);

  /// The three steps of each frame. Only measure() may run for several frames at once.
  void sort_into_kinds(SurveyedFrame& surveyed);
  void measure(SurveyedFrame& surveyed, const Context& context) const;
  void add(SurveyedFrame surveyed, const Context& context);

  std::vector<atoms::Species> species() const;
  /// Of the last frame's box along x, y and z, from the reference or else the first frame.
  atoms::Vec3 box_strain() const;
  /// The axis along which the box was strained most.
  std::size_t main_axis() const;
  /// The column of `frame_rows` with the box's strain, if the frames show a pull or a compression.
  const Column* pulled_strain() const;

  StructureSettings settings;
  std::shared_ptr<const atoms::Frame> reference;
  double strain_cutoff_A = 0;

  std::vector<AtomKind> kinds;
  std::size_t frames = 0;
  SurveyedFrame last;
  /// The means of frame_figures() over frames.
  std::map<std::string, PresentMean> figure_means;
  Table frame_rows{.name = "frames"};
  analysis::RadialDistribution rdf;
  std::optional<analysis::SelfMotion> motion;
  /// Why a report goes without the atoms' motion.
  std::string motion_failure;

 private:
  void add_to_kinds(const SurveyedFrame& surveyed);
  void add_motion(const SurveyedFrame& surveyed, const Context& context);

  atoms::Vec3 unstrained_lengths_;
};

/// The figures that are averaged over frames, and those of the strain, which are not.
std::vector<Cell> frame_figures(const SurveyedFrame& surveyed);
std::vector<Cell> strain_figures(const SurveyedFrame& surveyed);

}  // namespace glassforge::commands
