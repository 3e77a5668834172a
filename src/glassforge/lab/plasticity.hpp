#pragma once

// Plastic properties from what can be measured without harming a sample: equation 5 of Amigo et
// al., doi:10.1038/s41598-023-27644-x.

#include <optional>
#include <string>
#include <vector>

#include "glassforge/core/chemistry/composition.hpp"
#include "glassforge/core/context.hpp"
#include "glassforge/lab/study/sample_record.hpp"
#include "glassforge/learn/regression/regression_model.hpp"

namespace glassforge::lab {

/// Fitted to studies/cu-zr/samples.csv.
learn::RegressionModel bundled_plasticity_model();

/// The text that all rows of the model's table share in this column; empty if there is none.
std::string study_text(const learn::RegressionModel& model, const char* column);

/// What is known of one glass.
struct GlassFeatures {
  std::optional<Composition> composition;
  Features values;

  /// Also answers for the composition, as in "Cu_at_percent".
  std::optional<double> find(std::string_view column) const;
};

/// The predictors of all its responses, each once.
std::vector<std::string> predictors_of(const learn::RegressionModel& model);

struct PlasticityPrediction {
  /// In the order of the model's responses.
  std::vector<learn::Interval> responses;
  /// A sentence for each way in which the glass lies outside the model's study.
  std::vector<std::string> outside;
};

/// The glass must have all the predictors.
PlasticityPrediction predict_plasticity(const learn::RegressionModel& model,
                                        const GlassFeatures& glass);

/// A pull that ends with the elastic fit window, but is otherwise that of the model's study.
struct ElasticTest {
  PullSettings pull;
  double elastic_strain = 0;
  double coordination_cutoff_A = 0;
};

/// The glass's own values of the study's settings overrule the study's. Refuses a model that does
/// not record them.
ElasticTest plan_elastic_test(const learn::RegressionModel& model, const GlassFeatures& glass,
                              const md::Potential& potential, std::uint64_t seed);

/// Adds Young's modulus, Poisson's ratio and the structure's features. Refuses what is no glass.
void measure_glass(GlassFeatures& glass, const atoms::Frame& sample, const ElasticTest& test,
                   const md::Potential& potential, const md::EngineOptions& options,
                   Monitor& monitor);

}  // namespace glassforge::lab
