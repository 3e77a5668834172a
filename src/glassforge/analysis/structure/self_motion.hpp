#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "glassforge/atoms/frame.hpp"

namespace glassforge::analysis {

/// How far atoms go in one interval, averaged over atoms and over starting frames.
struct MotionOverLag {
  std::size_t frames = 0;
  std::optional<std::int64_t> steps;
  std::optional<double> time_fs;
  std::size_t origins = 0;
  /// One for each type, then one for all atoms.
  std::vector<double> msd_A2, self_scattering;
  /// The squared displacement of the centre of mass, which the others leave out.
  double drift_A2 = 0;
};

/// Mean-squared displacement and the self-intermediate scattering function of a streamed
/// trajectory. Lags run 1 to 8 frames, 16 to 64 by 8, and so on. Each such tier remembers one
/// frame, so a million frames need the memory of seven.
class SelfMotion {
 public:
  explicit SelfMotion(double q_per_A) : q_per_A_(q_per_A) {}

  /// Refuses other atoms than the last frame's, and wrapped atoms that moved too far to follow.
  void add(std::shared_ptr<const atoms::Frame> frame);

  double q_per_A() const { return q_per_A_; }
  /// By rising lag, ending with that from the first frame to the last.
  std::vector<MotionOverLag> lags() const;

 private:
  struct Moment {
    std::size_t frame = 0;
    std::optional<std::int64_t> step;
    std::optional<double> time_fs;
    /// Since the first frame, without what the box's own deformation carried.
    std::vector<atoms::Vec3> displacements;
  };

  void follow_atoms(const atoms::Frame& frame);
  MotionOverLag motion_since(const Moment& origin) const;
  void record(const Moment& origin);

  double q_per_A_;
  std::shared_ptr<const atoms::Frame> last_frame_;
  Moment now_;
  std::shared_ptr<const Moment> first_;
  std::vector<std::shared_ptr<const Moment>> tier_origins_;
  bool evenly_spaced_ = true;
  std::map<std::size_t, MotionOverLag> means_;
};

/// Where the scattering function of all atoms falls to 1/e, in the unit of `intervals`, which has
/// one value a lag.
std::optional<double> relaxation_interval(const std::vector<MotionOverLag>& lags,
                                          const std::vector<double>& intervals);

}  // namespace glassforge::analysis
