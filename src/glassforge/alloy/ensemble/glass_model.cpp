#include "glassforge/alloy/ensemble/glass_model.hpp"

#include <algorithm>
#include <cmath>

namespace glassforge::alloy {

learn::LogisticTerms GlassModel::terms(double network_chance, double kernel_mean, double distance) {
  // Bounded, since neither is to be believed when it is sure.
  const auto logit = [](double chance, double margin) {
    chance = std::clamp(chance, 0.0, 1.0);
    return std::log((chance + margin) / (1 + margin - chance));
  };
  const double network = logit(network_chance, 0.01);
  const double kernel = logit((kernel_mean + 1) / 2, 0.05);
  const double far = distance / (distance + 0.15);
  return {(1 - far), (1 - far) * network, (1 - far) * kernel, far, far * network, far * kernel};
}

void GlassModel::predict(const Descriptions& described, const learn::KernelQuery& query,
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
    const auto local = question->kernel.predict(query, false);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const double chance =
          question->rule.probability(terms(mean(i, k), local[i].mean, positions[i].distance));
      if (k == kRibbon) results[i].p_glass = chance;
      if (k == kBulk) results[i].p_bulk = chance * (questions_[kRibbon] ? results[i].p_glass : 1);
    }
  }
}

GlassModel::GlassModel(learn::ArchiveReader& archive, const Descriptions& like)
    : networks_(read_networks(archive, like.network.columns(), kQuestions)) {
  for (std::optional<Question>& question : questions_) {
    if (archive.count() == 0) continue;
    question = Question{learn::KernelRegression(archive, like.kernel)};
    for (double& weight : question->rule.weights) weight = archive.number();
  }
}

void GlassModel::write(learn::ArchiveWriter& archive) const {
  write_networks(archive, networks_);
  for (const std::optional<Question>& question : questions_) {
    archive.count(question ? 1 : 0);
    if (!question) continue;
    question->kernel.write(archive);
    for (const double weight : question->rule.weights) archive.number(weight);
  }
}

}  // namespace glassforge::alloy
