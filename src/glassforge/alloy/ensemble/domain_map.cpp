#include "glassforge/alloy/ensemble/domain_map.hpp"

#include <algorithm>
#include <limits>

namespace glassforge::alloy {
namespace {

// Each of these alone brings an alloy to the edge of the domain, and twice as much, outside.
constexpr double kEdgeDistance = 0.2;
constexpr double kEdgeDistanceToMeasured = 0.3;
constexpr double kEdgeUnseenShare = 0.008;

// Places the landmarks of some rows, and lowers each held-out distance to that from them.
learn::Landmarks place_landmarks(const learn::FloatMatrix& places, const learn::Rows& rows,
                                 std::span<const int> folds, std::vector<float>& distances) {
  const learn::FloatMatrix points = select_rows(places, rows);
  const std::size_t count = std::clamp<std::size_t>(rows.size() * 2 / 5, 256, 1536);
  const learn::Clusters clusters(points, count);
  const int fold_count = *std::max_element(folds.begin(), folds.end()) + 1;
  for (int fold = 0; fold < fold_count; ++fold) {
    learn::Rows kept;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (folds[rows[i]] != fold) kept.push_back(i);
    }
    const learn::Rows held = learn::split_at(folds, fold).test;
    const std::vector<float> nearest =
        learn::Landmarks(clusters.centres(points, kept))
            .nearest_distances({with_lengths(select_rows(places, held))});
    for (std::size_t i = 0; i < held.size(); ++i) {
      distances[held[i]] = std::min(distances[held[i]], nearest[i]);
    }
  }
  return learn::Landmarks(clusters.centres(points, learn::all_rows(rows.size())));
}

}  // namespace

DomainMap::DomainMap(const TrainingSet& training, std::span<const int> folds,
                     std::vector<float>& held_out_distances) {
  learn::Rows measured;
  learn::Rows classified;
  for (std::size_t i = 0; i < training.rows.size(); ++i) {
    const auto has = [&](Property property) { return training.rows[i].has(property); };
    (std::any_of(kProperties.begin(), kProperties.end(), has) ? measured : classified).push_back(i);
  }
  if (measured.empty()) std::swap(measured, classified);
  held_out_distances.assign(training.rows.size(), std::numeric_limits<float>::max());
  const learn::FloatMatrix& places = training.described.kernel.rough;
  measured_ = place_landmarks(places, measured, folds, held_out_distances);
  if (!classified.empty()) {
    classified_ = place_landmarks(places, classified, folds, held_out_distances);
  }
}

std::vector<DomainMap::Position> DomainMap::locate(std::span<const Composition> alloys,
                                                   const learn::KernelQuery& query,
                                                   std::span<const Element> known) const {
  const std::vector<float> to_measured = measured_.nearest_distances(query.rough);
  const std::vector<float> to_classified =
      classified_ ? classified_->nearest_distances(query.rough) : to_measured;
  std::vector<Position> positions(alloys.size());
  std::vector<Component> shares;
  for (std::size_t i = 0; i < alloys.size(); ++i) {
    fade_traces(alloys[i], shares);
    positions[i].distance = std::min(to_measured[i], to_classified[i]);
    positions[i].novelty =
        std::max({positions[i].distance / kEdgeDistance, to_measured[i] / kEdgeDistanceToMeasured,
                  share_beyond(shares, known) / kEdgeUnseenShare});
  }
  return positions;
}

DomainMap::DomainMap(learn::ArchiveReader& archive, const Descriptions& like) : measured_(archive) {
  if (archive.count() > 0) classified_.emplace(archive);
  const std::size_t dimensions = like.kernel.rough.columns();
  archive.expect(measured_.dimensions() == dimensions &&
                 (!classified_ || classified_->dimensions() == dimensions));
}

void DomainMap::write(learn::ArchiveWriter& archive) const {
  measured_.write(archive);
  archive.count(classified_ ? 1 : 0);
  if (classified_) classified_->write(archive);
}

}  // namespace glassforge::alloy
