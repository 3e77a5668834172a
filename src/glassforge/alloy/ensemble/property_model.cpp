#include "glassforge/alloy/ensemble/property_model.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/alloy/ensemble/property_scales.hpp"

namespace glassforge::alloy {
namespace {

constexpr double kGuessedShare = 0.008;

// Held-out errors say nothing of alloys farther out than any fold, or of elements never measured.
double doubt_beyond_data(Property property, double novelty, double unseen_share) {
  const double beyond = std::max(novelty - kEdgeNovelty, 0.0);
  const double far = 1.5 * beyond * beyond / (beyond * beyond + 9);
  const double unseen = 4 * unseen_share * unseen_share / (unseen_share + 0.05);
  return kLogScale[index(property)] * kLogScale[index(property)] * (far * far + unseen);
}

// Far from the data the networks run away, and the Gaussian process does not. So their estimate is
// held this close to its estimate, in units of kLogScale; their doubt may count for more.
constexpr double kMostPull = 1.5;
constexpr double kMostDisagreement = 4;

// Hardness starts from the estimates of three other properties.
Request with_hardness_baseline(Request request) {
  using enum Quantity;
  if (request.has(hardness)) request.quantities |= Request{E, yield, G}.quantities;
  return request;
}

template <typename Numbers>
void read_exactly(learn::ArchiveReader& archive, Numbers& numbers) {
  const std::vector<double> stored = archive.numbers();
  archive.expect(stored.size() == numbers.size());
  std::copy(stored.begin(), stored.end(), numbers.begin());
}

}  // namespace

learn::FloatMatrix PropertyModel::mean_outputs(const Descriptions& described) const {
  learn::FloatMatrix mean(described.network.rows(), kPropertyCount);
  learn::FloatMatrix outputs;
  for (const learn::Network& network : networks_) {
    network.predict(described.network, outputs);
    learn::add_scaled(mean.storage(), outputs.storage(), 1.0F / networks_.size());
  }
  return mean;
}

double PropertyModel::network_log(Property property, std::span<const float> outputs,
                                  float ideal_density) const {
  const std::size_t k = index(property);
  return centres_[k] + kLogScale[k] * outputs[k] +
         (property == Property::density ? ideal_density : 0);
}

double PropertyModel::baseline(Property property, std::span<const float> outputs,
                               float ideal_density) const {
  if (property == Property::density) return ideal_density;
  if (property != Property::hardness) return 0;
  // Hardness follows strength and stiffness, which are known for other families of alloys.
  double sum = 0;
  for (const Property other : {Property::E, Property::yield, Property::G}) {
    if (centres_[index(other)] != 0) sum += kLogScale[index(other)] * outputs[index(other)];
  }
  return 0.8 * sum / 3;
}

double PropertyModel::Part::blend(const learn::KernelEstimate& estimate, double baseline,
                                  double network, learn::VarianceTerms& terms) const {
  const double local = baseline + kernel_centre + kernel_spread * estimate.mean;
  const double unit = kernel_spread * kernel_spread;
  terms = {unit * kernel.settings().noise_variance, unit * estimate.trend_variance,
           unit * estimate.smooth_variance, unit * estimate.rough_variance,
           (local - network) * (local - network)};
  return network + kernel_share * (local - network);
}

void PropertyModel::predict(std::span<const Composition> alloys, const Descriptions& described,
                            const learn::KernelQuery& query, const Request& request,
                            std::span<Prediction> results) const {
  const Request needed = with_hardness_baseline(with_partners(request));
  if (needed.quantities.none()) return;
  learn::FloatMatrix outputs = mean_outputs(described);
  std::array<std::vector<learn::KernelEstimate>, kPropertyCount> local;
  for (const Property property : kProperties) {
    if (!needed.has(property) || !has(property)) continue;
    local[index(property)] = parts_[index(property)]->kernel.predict(query);
  }

  std::vector<Component> shares;
  for (std::size_t i = 0; i < alloys.size(); ++i) {
    fade_traces(alloys[i], shares);
    LogEstimates estimates;
    std::array<double, kPropertyCount> unseen{};
    for (const Property property : kProperties) {
      const std::size_t k = index(property);
      if (local[k].empty()) continue;
      const Part& part = *parts_[k];
      const float density = described.ideal_density[i];
      const double start = baseline(property, outputs.row(i), density);
      const double process = start + part.kernel_centre + part.kernel_spread * local[k][i].mean;
      const double gap = (network_log(property, outputs.row(i), density) - process) / kLogScale[k];
      const double pull = std::clamp(gap, -kMostPull, kMostPull);
      outputs(i, k) += static_cast<float>(pull - gap);
      learn::VarianceTerms terms;
      const double mean = part.blend(local[k][i], start, process + kLogScale[k] * pull, terms);
      const double disagreement = kLogScale[k] * std::min(std::abs(gap), kMostDisagreement);
      terms.back() = disagreement * disagreement;
      unseen[k] = share_beyond(shares, part.elements);
      const double width = part.interval.half_width(terms);
      const double square =
          width * width + doubt_beyond_data(property, results[i].novelty, unseen[k]);
      estimates[k] = {
          std::clamp(mean, std::log(info(property).lowest), std::log(info(property).highest)),
          std::min(std::sqrt(square), 5.0), square - 0.999 * part.interval.weights[0] * terms[0]};
    }
    make_consistent(estimates);
    for (const Property property : kProperties) {
      const std::size_t k = index(property);
      if (!request.has(property)) continue;
      results[i][property] = Estimate::from_log(estimates[k].mean, estimates[k].half_width);
      results[i][property].guessed = unseen[k] > kGuessedShare;
    }
  }
}

PropertyModel::PropertyModel(learn::ArchiveReader& archive, const Descriptions& like)
    : networks_(read_networks(archive, like.network.columns(), kPropertyCount)),
      centres_(kPropertyCount) {
  read_exactly(archive, centres_);
  for (std::optional<Part>& part : parts_) {
    if (archive.count() == 0) continue;
    part = Part{learn::KernelRegression(archive, like.kernel), archive.number(), archive.number(),
                archive.number()};
    read_exactly(archive, part->interval.weights);
    part->elements = read_element_list(archive);
  }
}

void PropertyModel::write(learn::ArchiveWriter& archive) const {
  write_networks(archive, networks_);
  archive.numbers(centres_);
  for (const std::optional<Part>& part : parts_) {
    archive.count(part ? 1 : 0);
    if (!part) continue;
    part->kernel.write(archive);
    archive.number(part->kernel_centre);
    archive.number(part->kernel_spread);
    archive.number(part->kernel_share);
    archive.numbers(part->interval.weights);
    write_element_list(archive, part->elements);
  }
}

}  // namespace glassforge::alloy
