#include "glassforge/analysis/structure/self_motion.hpp"

#include <algorithm>

#include "glassforge/analysis/structure/frame_matching.hpp"
#include "glassforge/core/error.hpp"
#include "glassforge/core/table.hpp"

namespace glassforge::analysis {
namespace {

using atoms::Vec3;

constexpr std::size_t kLagsPerTier = 8;

// Atoms spread over much more than the box were never wrapped into it.
bool spreads_beyond_box(const atoms::Frame& frame) {
  Vec3 low = frame.box.fractional(frame.positions.front()), high = low;
  for (const Vec3& position : frame.positions) {
    const Vec3 fraction = frame.box.fractional(position);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], fraction[axis]);
      high[axis] = std::max(high[axis], fraction[axis]);
      if (frame.box.periodic[axis] && high[axis] - low[axis] > 1.5) return true;
    }
  }
  return false;
}

Vec3 unwrapped_position(const atoms::Frame& frame, std::size_t atom) {
  return frame.positions[atom] + frame.box.translation(frame.images[atom]);
}

bool same_interval(const MotionOverLag& a, const MotionOverLag& b) {
  if (a.time_fs && b.time_fs)
    return std::abs(*a.time_fs - *b.time_fs) <= 1e-3 * std::abs(*a.time_fs);
  return a.steps == b.steps;
}

}  // namespace

void SelfMotion::follow_atoms(const atoms::Frame& frame) {
  // When a hundredth of the atoms go this far, some have gone the wrong way round the box.
  constexpr double kDoubtfulJump = 0.4, kMostDoubtful = 0.01;
  const atoms::Frame& last = *last_frame_;
  require_same_atoms(last, frame, "the frame before");
  const atoms::Box box = unflipped_box(last, frame);
  const bool has_images = !last.images.empty() && !frame.images.empty();
  const bool is_wrapped = !has_images && !spreads_beyond_box(frame);
  std::size_t doubtful = 0;
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    const Vec3 from = has_images ? unwrapped_position(last, atom) : last.positions[atom];
    const Vec3 to = has_images ? unwrapped_position(frame, atom) : frame.positions[atom];
    Vec3 jump = box.fractional(to) - last.box.fractional(from);
    for (std::size_t axis = 0; is_wrapped && axis < 3; ++axis) {
      if (!box.periodic[axis]) continue;
      jump[axis] -= std::rint(jump[axis]);
      doubtful += std::abs(jump[axis]) > kDoubtfulJump;
    }
    now_.displacements[atom] += box.from_edges(jump);
  }
  if (doubtful > kMostDoubtful * frame.size()) {
    refuse(
        "atoms move about half the box from one frame to the next, so their paths cannot be "
        "followed; dump them more often, or with xu yu zu or ix iy iz");
  }
}

MotionOverLag SelfMotion::motion_since(const Moment& origin) const {
  const atoms::Frame& frame = *last_frame_;
  const std::size_t all = frame.species.size();
  MotionOverLag motion{.frames = now_.frame - origin.frame,
                       .origins = 1,
                       .msd_A2 = std::vector<double>(all + 1),
                       .self_scattering = std::vector<double>(all + 1)};
  if (now_.step && origin.step) motion.steps = *now_.step - *origin.step;
  if (now_.time_fs && origin.time_fs) motion.time_fs = *now_.time_fs - *origin.time_fs;

  const bool has_masses = frame.density_g_cm3().has_value();
  Vec3 drift;
  double mass = 0;
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    const double weight = has_masses ? frame.species[frame.types[atom]].mass_amu : 1;
    drift += weight * (now_.displacements[atom] - origin.displacements[atom]);
    mass += weight;
  }
  drift = drift / mass;
  motion.drift_A2 = dot(drift, drift);

  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    const Vec3 moved = now_.displacements[atom] - origin.displacements[atom] - drift;
    // The mean of exp(i q r) over the directions of q.
    const double phase = q_per_A_ * norm(moved);
    const double scattering = phase > 0 ? std::sin(phase) / phase : 1;
    for (const std::size_t group : {std::size_t{frame.types[atom]}, all}) {
      motion.msd_A2[group] += dot(moved, moved);
      motion.self_scattering[group] += scattering;
    }
  }
  std::vector<std::size_t> counts = frame.type_counts();
  counts.push_back(frame.size());
  for (std::size_t group = 0; group <= all; ++group) {
    const double atoms = counts[group] > 0 ? counts[group] : kMissing;
    motion.msd_A2[group] /= atoms;
    motion.self_scattering[group] /= atoms;
  }
  return motion;
}

void SelfMotion::record(const Moment& origin) {
  const MotionOverLag motion = motion_since(origin);
  const auto [entry, is_new] = means_.try_emplace(motion.frames, motion);
  MotionOverLag& mean = entry->second;
  if (is_new) return;
  if (!same_interval(mean, motion)) {
    evenly_spaced_ = false;
    return;
  }
  const double share = 1.0 / ++mean.origins;
  mean.drift_A2 += share * (motion.drift_A2 - mean.drift_A2);
  for (std::size_t group = 0; group < mean.msd_A2.size(); ++group) {
    mean.msd_A2[group] += share * (motion.msd_A2[group] - mean.msd_A2[group]);
    mean.self_scattering[group] +=
        share * (motion.self_scattering[group] - mean.self_scattering[group]);
  }
}

void SelfMotion::add(std::shared_ptr<const atoms::Frame> frame) {
  if (last_frame_) {
    follow_atoms(*frame);
    ++now_.frame;
  }
  now_.displacements.resize(frame->size());
  now_.step = frame->step;
  now_.time_fs = frame->time_fs;
  last_frame_ = std::move(frame);
  if (!first_) {
    first_ = std::make_shared<const Moment>(now_);
    return record(*first_);
  }

  std::shared_ptr<const Moment> snapshot;
  for (std::size_t tier = 0, stride = 1; now_.frame % stride == 0; ++tier, stride *= kLagsPerTier) {
    if (tier == tier_origins_.size()) tier_origins_.push_back(first_);
    const std::size_t strides = (now_.frame - tier_origins_[tier]->frame) / stride;
    // One stride of a higher tier is the last lag of the tier below.
    if (tier == 0 || strides > 1) record(*tier_origins_[tier]);
    if (strides < kLagsPerTier) continue;
    if (!snapshot) snapshot = std::make_shared<const Moment>(now_);
    tier_origins_[tier] = snapshot;
  }
  // Frames at growing intervals each make a lag of their own.
  if (!evenly_spaced_ && !means_.contains(now_.frame)) record(*first_);
}

std::vector<MotionOverLag> SelfMotion::lags() const {
  std::vector<MotionOverLag> lags;
  lags.reserve(means_.size() + 1);
  for (const auto& entry : means_) lags.push_back(entry.second);
  if (first_ && !means_.contains(now_.frame)) lags.push_back(motion_since(*first_));
  return lags;
}

std::optional<double> relaxation_interval(const std::vector<MotionOverLag>& lags,
                                          const std::vector<double>& intervals) {
  const double level = std::exp(-1.0);
  for (std::size_t lag = 1; lag < lags.size(); ++lag) {
    const double before = lags[lag - 1].self_scattering.back();
    const double after = lags[lag].self_scattering.back();
    if (after > level) continue;
    return std::lerp(intervals[lag - 1], intervals[lag], (before - level) / (before - after));
  }
  return {};
}

}  // namespace glassforge::analysis
