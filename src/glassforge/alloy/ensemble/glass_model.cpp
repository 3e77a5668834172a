#include "glassforge/alloy/ensemble/glass_model.hpp"

#include <cmath>

namespace glassforge::alloy {

learn::LogisticTerms GlassModel::terms(double network_chance, double forest_chance,
                                       double distance) {
  constexpr double kMargin = 0.005;
  const double near = 0.15 / (distance + 0.15);
  const double chance = forest_chance + 0.65 * near * (network_chance - forest_chance);
  const double logit = std::log((chance + kMargin) / (1 + kMargin - chance));
  return {near, near * logit, 1 - near, (1 - near) * logit};
}

void GlassModel::predict(const Descriptions& described,
                         std::span<const DomainMap::Position> positions,
                         std::span<Prediction> results) const {
  learn::FloatMatrix mean(results.size(), kQuestions);
  learn::FloatMatrix outputs;
  for (const learn::Network& network : networks_) {
    network.predict(described.network, outputs);
    apply_sigmoid(outputs);
    learn::add_scaled(mean.storage(), outputs.storage(), 1.0F / networks_.size());
  }
  for (std::size_t k = 0; k < kQuestions; ++k) {
    const std::optional<Question>& question = questions_[k];
    if (!question) continue;
    const auto local = predict_forest(question->forest, described.kernel.smooth);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const double chance =
          question->rule.probability(terms(mean(i, k), local[i], positions[i].distance));
      if (k == kRibbon) results[i].p_glass = chance;
      if (k == kBulk) results[i].p_bulk = chance * (questions_[kRibbon] ? results[i].p_glass : 1);
    }
  }
}

GlassModel::GlassModel(learn::ArchiveReader& archive, const Descriptions& like)
    : networks_(read_networks(archive, like.network.columns(), kQuestions)) {
  for (std::optional<Question>& question : questions_) {
    const std::size_t trees = archive.count();
    if (trees == 0) continue;
    question = Question{};
    while (question->forest.size() < trees)
      question->forest.emplace_back(archive, like.kernel.smooth.columns());
    for (double& weight : question->rule.weights) weight = archive.number();
  }
}

void GlassModel::write(learn::ArchiveWriter& archive) const {
  write_networks(archive, networks_);
  for (const std::optional<Question>& question : questions_) {
    archive.count(question ? question->forest.size() : 0);
    if (!question) continue;
    for (const learn::SoftTree& tree : question->forest) tree.write(archive);
    for (const double weight : question->rule.weights) archive.number(weight);
  }
}

}  // namespace glassforge::alloy
