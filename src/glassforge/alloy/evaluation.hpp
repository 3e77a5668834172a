#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/alloy/data/measurements.hpp"
#include "glassforge/alloy/model.hpp"

namespace glassforge::alloy {

/// What a fold holds out together: a composition, a set of elements, or a base element.
enum class SplitBy { random, system, base };

/// The fold of each merged row, numbered without gaps. There are fewer folds if there are fewer
/// groups, and a single group is refused.
std::vector<int> make_folds(std::span<const Measurement> rows, SplitBy split, int folds,
                            std::uint64_t seed);

/// Those of `others` that share no composition, system or base with the `rows` of one fold.
Measurements without_fold(std::span<const Measurement> others, SplitBy split,
                          std::span<const Measurement> rows, std::span<const int> folds, int fold);

using FoldTrainer = std::function<std::shared_ptr<const Model>(const Measurements&, int fold)>;

/// Each row's prediction by a model that saw nothing of its fold.
std::vector<Prediction> cross_validate(const Measurements& rows, std::span<const int> folds,
                                       const FoldTrainer& train);

/// The rows that have both a measurement and a prediction of one property.
struct PropertyOutcomes {
  Property property;
  std::vector<std::size_t> rows;
  std::vector<double> measured;
  std::vector<Estimate> estimates;
};

/// For each property that has any.
std::vector<PropertyOutcomes> property_outcomes(std::span<const Measurement> rows,
                                                std::span<const Prediction> predictions);

/// The rows with both an answer and a chance, for "p_glass" or "p_bulk".
struct ChanceOutcomes {
  std::string_view name;
  std::vector<double> happened;
  std::vector<double> chances;
};

std::vector<ChanceOutcomes> chance_outcomes(std::span<const Measurement> rows,
                                            std::span<const Prediction> predictions);

/// A row a property: MRE, MAE, RMSE, R², and the coverage and width of the intervals.
Table error_table(std::span<const PropertyOutcomes> outcomes);

/// A row a chance: the Brier score, balanced accuracy and calibration error.
Table chance_table(std::span<const ChanceOutcomes> outcomes);

/// A row for each of inside, edge and outside, with all properties pooled.
Table domain_table(std::span<const PropertyOutcomes> outcomes,
                   std::span<const Prediction> predictions);

/// The mean chance and the observed frequency in each tenth of the range that has rows.
Table reliability_table(const ChanceOutcomes& outcomes);

}  // namespace glassforge::alloy
