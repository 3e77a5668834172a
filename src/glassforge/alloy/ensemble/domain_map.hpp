#pragma once

#include <optional>
#include <span>
#include <vector>

#include "glassforge/alloy/ensemble/training_set.hpp"

namespace glassforge::alloy {

/// Where the training alloys lie, in the space where similar elements are close.
class DomainMap {
 public:
  struct Position {
    float distance = 0;  ///< To the nearest landmark of any kind.
    double novelty = 0;
  };

  /// Also gives each row's distance to the landmarks of the other folds.
  DomainMap(const TrainingSet& training, std::span<const int> folds,
            std::vector<float>& held_out_distances);
  DomainMap(learn::ArchiveReader& archive, const Descriptions& like);
  void write(learn::ArchiveWriter& archive) const;

  std::vector<Position> locate(std::span<const Composition> alloys, const learn::KernelQuery& query,
                               std::span<const Element> known) const;

 private:
  learn::Landmarks measured_;                   ///< Alloys with a property; all, if none has one.
  std::optional<learn::Landmarks> classified_;  ///< Those with only a glass class.
};

}  // namespace glassforge::alloy
