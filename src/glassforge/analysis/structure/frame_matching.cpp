#include "glassforge/analysis/structure/frame_matching.hpp"

#include <algorithm>

#include "glassforge/core/error.hpp"

namespace glassforge::analysis {
namespace {

// How far a sample of pairs of atoms moved from where the boxes alone would carry them.
double box_mismatch(const atoms::Frame& earlier, const atoms::Frame& later, const atoms::Box& box) {
  const std::size_t pairs = std::min<std::size_t>(earlier.size(), 64);
  double sum = 0;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const std::size_t a = pair * earlier.size() / pairs;
    const std::size_t b = (a + earlier.size() / 3) % earlier.size();
    const atoms::Vec3 moved = box.in_edges(later.positions[a] - later.positions[b]) -
                              earlier.box.in_edges(earlier.positions[a] - earlier.positions[b]);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double rest = moved[axis] - std::rint(moved[axis]);
      sum += rest * rest;
    }
  }
  return sum / pairs;
}

}  // namespace

void require_same_atoms(const atoms::Frame& earlier, const atoms::Frame& later,
                        std::string_view earlier_name) {
  if (earlier.size() != later.size()) {
    refuse("the frame has {} atoms, but {} has {}", later.size(), earlier_name, earlier.size());
  }
  for (std::size_t atom = 0; atom < later.size(); ++atom) {
    if (earlier.ids[atom] != later.ids[atom]) {
      refuse("atom {} is in only one of the frame and {}",
             std::min(earlier.ids[atom], later.ids[atom]), earlier_name);
    }
    const std::string& was = earlier.species[earlier.types[atom]].symbol;
    const std::string& is = later.species[later.types[atom]].symbol;
    if (was.empty() || is.empty() ? was == is && earlier.types[atom] != later.types[atom]
                                  : was != is) {
      refuse("atom {} is {} in the frame but {} in {}; the files need ids that follow the atoms",
             later.ids[atom], later.type_name(later.types[atom]),
             earlier.type_name(earlier.types[atom]), earlier_name);
    }
  }
}

atoms::Box unflipped_box(const atoms::Frame& earlier, const atoms::Frame& later) {
  // A wrong box scrambles one coordinate, which adds 1/12; less than this is the atoms' own doing.
  constexpr double kClearGain = 0.03;
  atoms::Box best = later.box;
  if (!earlier.box.is_triclinic() && !later.box.is_triclinic()) return best;
  double least = box_mismatch(earlier, later, best);
  if (least < kClearGain) return best;
  least = std::min(least - kClearGain, least / 2);
  const auto flips = [&](std::size_t axis) { return later.box.periodic[axis] ? 2 : 0; };
  for (int yz = -flips(1); yz <= flips(1); ++yz) {
    for (int xz = -flips(0); xz <= flips(0); ++xz) {
      for (int xy = -flips(0); xy <= flips(0); ++xy) {
        atoms::Box box = later.box;
        box.yz += yz * box.lengths.y;
        box.xz += yz * box.xy + xz * box.lengths.x;
        box.xy += xy * box.lengths.x;
        const double mismatch = box_mismatch(earlier, later, box);
        if (mismatch < least) best = box;
        least = std::min(least, mismatch);
      }
    }
  }
  return best;
}

}  // namespace glassforge::analysis
