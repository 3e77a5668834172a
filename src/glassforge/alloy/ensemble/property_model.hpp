#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "glassforge/alloy/ensemble/consistency.hpp"
#include "glassforge/alloy/ensemble/domain_map.hpp"
#include "glassforge/learn/calibration.hpp"
#include "glassforge/learn/network.hpp"

namespace glassforge::alloy {

/// The ten properties. Networks that learn them all at once carry what one property says of
/// another, and a Gaussian process for each follows its nearby measurements; the two are blended.
/// The intervals are calibrated on held-out errors.
class PropertyModel {
 public:
  /// Nothing if no property has enough values.
  static std::optional<PropertyModel> train(const TrainingSet& training);
  PropertyModel(learn::ArchiveReader& archive, const Descriptions& like);
  void write(learn::ArchiveWriter& archive) const;

  bool has(Property property) const { return parts_[index(property)].has_value(); }

  /// The results must hold their novelty.
  void predict(std::span<const Composition> alloys, const Descriptions& described,
               const learn::KernelQuery& query, const Request& request,
               std::span<Prediction> results) const;

 private:
  /// What belongs to one property.
  struct Part {
    learn::KernelRegression kernel;
    double kernel_centre = 0;
    double kernel_spread = 1;
    double kernel_share = 0;  ///< In the blend.
    learn::IntervalRule interval;
    std::vector<Element> elements;

    /// Of the kernel's estimate over `baseline`, and the networks'.
    double blend(const learn::KernelEstimate& estimate, double baseline, double network,
                 learn::VarianceTerms& terms) const;
  };

  PropertyModel() = default;

  /// Returns each row's outputs from a network that had not seen it.
  learn::FloatMatrix train_networks(const TrainingSet& training, std::span<const int> folds);

  Part train_part(const TrainingSet& training, Property property, std::span<const int> folds,
                  const learn::FloatMatrix& outputs, const learn::FloatMatrix& held_out) const;

  learn::FloatMatrix mean_outputs(const Descriptions& described) const;
  /// A network's output as the logarithm of the property.
  double network_log(Property property, std::span<const float> outputs, float ideal_density) const;
  /// What the Gaussian process adds its estimate to.
  double baseline(Property property, std::span<const float> outputs, float ideal_density) const;

  std::vector<learn::Network> networks_;
  std::vector<double> centres_;  ///< Of the networks' targets.
  std::array<std::optional<Part>, kPropertyCount> parts_;
};

}  // namespace glassforge::alloy
