#include "glassforge/md/cpu/neighbour_lists.hpp"

#include <cmath>

#include "glassforge/md/list_skin.hpp"

namespace glassforge::md::cpu {

NeighbourLists::NeighbourLists(const FitLibrary& library, Particles& particles,
                               const ListAnchor& anchor, Team& team)
    : library_(library),
      particles_(particles),
      team_(team),
      anchor_box_(anchor.box),
      skin_A_(anchor.skin_A),
      scratch_(team.size()) {
  for (const PairFit& fit : library.fit(kFinestFit)) cutoff_A_ = std::max(cutoff_A_, fit.cutoff_A);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    anchors_[axis].reset(particles.size());
    points_[axis].reset(particles.size());
  }
  if (anchor.fractions.size() != particles.size()) return;
  for (std::size_t atom = 0; atom < particles.size(); ++atom) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      anchors_[axis][atom] = anchor.fractions[atom][axis];
  }
  build();
}

void NeighbourLists::save(ListAnchor& anchor) const {
  anchor.box = anchor_box_;
  anchor.skin_A = skin_A_;
  anchor.fractions.resize(particles_.size());
  for (std::size_t slot = 0; slot < particles_.size(); ++slot) {
    anchor.fractions[particles_.atoms[slot]] = {anchors_[0][slot], anchors_[1][slot],
                                                anchors_[2][slot]};
  }
}

void NeighbourLists::update(const Moment& moment) {
  if (!tiles_.empty() &&
      2 * place_points(moment.box) <= usable_skin_A(anchor_box_, moment.box, cutoff_A_, skin_A_))
    return;
  anchor_box_ = moment.box;
  skin_A_ = best_skin_A(cutoff_A_, moment.longest_move_A);
  team_.for_each(particles_.size(), kSlotsPerBatch,
                 [&](std::size_t, std::size_t begin, std::size_t end) {
                   library_.sweeps().drop_anchors(particles_, anchor_box_, anchors_, begin, end);
                 });
  build();
  place_points(moment.box);
}

double NeighbourLists::place_points(const atoms::Box& box) {
  return std::sqrt(
      team_.maximum(particles_.size(), kSlotsPerBatch, [&](std::size_t begin, std::size_t end) {
        return library_.sweeps().place_points(particles_, box, anchors_, points_, begin, end);
      }));
}

void NeighbourLists::build() {
  const std::size_t types = library_.potential().species();
  const double reach_A = skin_A_ + kListMargin_A;
  grid_.lay_out(anchor_box_, cutoff_A_ + reach_A, particles_.size(), types);
  grid_.sort(particles_, anchors_, team_);
  team_.for_each(
      particles_.size(), kSlotsPerBatch, [&](std::size_t, std::size_t begin, std::size_t end) {
        library_.sweeps().place_points_at_anchors(anchor_box_, anchors_, points_, begin, end);
      });

  std::vector<float> radii;
  for (std::size_t a = 0; a < types; ++a) {
    for (std::size_t b = 0; b < types; ++b) {
      const double cutoff_A = library_.fit(kFinestFit)[pair_index(a, b)].cutoff_A;
      radii.push_back(static_cast<float>((cutoff_A + reach_A) * kPointsPerA));
    }
  }
  const ListInput input{grid_, anchor_box_, points_, radii};
  cut_into_tiles(grid_, tiles_);
  team_.for_each(tiles_.size(), 1, [&](std::size_t member, std::size_t begin, std::size_t end) {
    for (std::size_t tile = begin; tile < end; ++tile) {
      library_.list_builder()(input, scratch_[member], tiles_[tile]);
    }
  });
  first_blocks_.assign(1, 0);
  for (const Tile& tile : tiles_)
    first_blocks_.push_back(first_blocks_.back() + tile.blocks.size());
}

}  // namespace glassforge::md::cpu
