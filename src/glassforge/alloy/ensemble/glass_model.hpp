#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "glassforge/alloy/ensemble/domain_map.hpp"
#include "glassforge/alloy/prediction.hpp"
#include "glassforge/learn/calibration.hpp"
#include "glassforge/learn/network.hpp"
#include "glassforge/learn/soft_forest.hpp"

namespace glassforge::alloy {

/// Glass formation as two questions: does the alloy form a ribbon, and if so, does it cast in bulk?
/// Networks draw sharp borders where the data is dense, and a forest is the safer far from it. They
/// are blended by the distance from the data, and calibrated on held-out rows.
class GlassModel {
 public:
  static constexpr int kFolds = 6;

  /// Nothing unless the rows hold enough of both answers to one of the questions.
  static std::optional<GlassModel> train(const TrainingSet& training, std::vector<int> folds,
                                         std::vector<float> held_out_distances);
  GlassModel(learn::ArchiveReader& archive, const Descriptions& like);
  void write(learn::ArchiveWriter& archive) const;

  void predict(const Descriptions& described, std::span<const DomainMap::Position> positions,
               std::span<Prediction> results) const;

 private:
  enum : std::size_t { kRibbon, kBulk, kQuestions };

  struct Question {
    std::vector<learn::SoftTree> forest;
    learn::LogisticRule rule;
  };

  class Trainer;

  GlassModel() = default;

  static learn::LogisticTerms terms(double network_chance, double forest_chance, double distance);

  std::vector<learn::Network> networks_;
  /// Without an answer to the first, the second is about every alloy, and p_glass is missing.
  std::array<std::optional<Question>, kQuestions> questions_;
};

}  // namespace glassforge::alloy
