#include "glassforge/alloy/evaluation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "glassforge/learn/folds.hpp"
#include "glassforge/learn/metrics.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::alloy {
namespace {

std::string group_of(const Composition& alloy, SplitBy split) {
  if (split == SplitBy::base) return std::string(alloy.base().symbol());
  return split == SplitBy::system ? alloy.system() : alloy.key();
}

bool covers(const Estimate& estimate, double measured) {
  return estimate.low <= measured && measured <= estimate.high;
}

double log_error(const Estimate& estimate, double measured) {
  return std::abs(std::log(estimate.value / measured));
}

// The mean of the hit rates on the two answers. For calibrated chances, the threshold that suits it
// is the share of yes.
double balanced_accuracy(const ChanceOutcomes& outcomes) {
  const double threshold = learn::mean(outcomes.happened);
  std::array<double, 2> hits{};
  std::array<double, 2> counts{};
  for (std::size_t i = 0; i < outcomes.chances.size(); ++i) {
    const bool happened = outcomes.happened[i] > 0;
    ++counts[happened];
    hits[happened] += (outcomes.chances[i] >= threshold) == happened;
  }
  return (hits[0] / counts[0] + hits[1] / counts[1]) / 2;
}

}  // namespace

std::vector<int> make_folds(std::span<const Measurement> rows, SplitBy split, int folds,
                            std::uint64_t seed) {
  std::vector<std::string> groups;
  for (const Measurement& row : rows) groups.push_back(group_of(row.composition, split));
  const std::size_t distinct = std::set<std::string>(groups.begin(), groups.end()).size();
  if (distinct < 2) {
    refuse("there is nothing to hold out: all rows are {}; {}", groups.at(0),
           split == SplitBy::random ? "add other alloys" : "use --split random");
  }
  return learn::group_folds(groups, static_cast<int>(std::min<std::size_t>(folds, distinct)), seed);
}

Measurements without_fold(std::span<const Measurement> others, SplitBy split,
                          std::span<const Measurement> rows, std::span<const int> folds, int fold) {
  std::set<std::string> held;
  for (const std::size_t row : learn::split_at(folds, fold).test) {
    held.insert(group_of(rows[row].composition, split));
  }
  Measurements kept;
  for (const Measurement& row : others) {
    if (!held.contains(group_of(row.composition, split))) kept.push_back(row);
  }
  return kept;
}

std::vector<Prediction> cross_validate(const Measurements& rows, std::span<const int> folds,
                                       const FoldTrainer& train) {
  std::vector<Prediction> predictions(rows.size());
  const int count = *std::max_element(folds.begin(), folds.end()) + 1;
  for (int fold = 0; fold < count; ++fold) {
    const learn::Split split = learn::split_at(folds, fold);
    std::shared_ptr<const Model> model;
    try {
      model = train(learn::take(rows, split.train), fold);
    } catch (const InputError& error) {
      refuse("fold {} of {} holds out {} of the {} alloys, and then {}", fold + 1, count,
             split.test.size(), rows.size(), error.what());
    }
    std::vector<Composition> alloys;
    for (const std::size_t row : split.test) alloys.push_back(rows[row].composition);
    const std::vector<Prediction> tested = model->predict(alloys, model->abilities());
    for (std::size_t i = 0; i < tested.size(); ++i) predictions[split.test[i]] = tested[i];
  }
  return predictions;
}

std::vector<PropertyOutcomes> property_outcomes(std::span<const Measurement> rows,
                                                std::span<const Prediction> predictions) {
  std::vector<PropertyOutcomes> result;
  for (const Property property : kProperties) {
    PropertyOutcomes outcomes{property};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!rows[i].has(property) || predictions[i][property].missing()) continue;
      outcomes.rows.push_back(i);
      outcomes.measured.push_back(rows[i][property]);
      outcomes.estimates.push_back(predictions[i][property]);
    }
    if (!outcomes.rows.empty()) result.push_back(std::move(outcomes));
  }
  return result;
}

std::vector<ChanceOutcomes> chance_outcomes(std::span<const Measurement> rows,
                                            std::span<const Prediction> predictions) {
  std::vector<ChanceOutcomes> result = {{"p_glass"}, {"p_bulk"}};
  const auto add = [](ChanceOutcomes& outcomes, double chance, bool happened) {
    if (std::isnan(chance)) return;
    outcomes.chances.push_back(chance);
    outcomes.happened.push_back(happened ? 1 : 0);
  };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::optional<GlassClass> glass = rows[i].glass;
    if (!glass) continue;
    if (glass != GlassClass::not_bulk) {
      add(result[0], predictions[i].p_glass, glass != GlassClass::crystal);
    }
    if (glass != GlassClass::amorphous) {
      add(result[1], predictions[i].p_bulk, glass == GlassClass::bulk);
    }
  }
  std::erase_if(result, [](const ChanceOutcomes& outcomes) { return outcomes.chances.empty(); });
  return result;
}

Table error_table(std::span<const PropertyOutcomes> outcomes) {
  Table table{"errors"};
  for (const auto& [property, rows, measured, estimates] : outcomes) {
    std::vector<double> predicted;
    std::vector<double> covered;
    std::vector<double> widths;
    std::vector<double> log_errors;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      predicted.push_back(estimates[i].value);
      covered.push_back(covers(estimates[i], measured[i]) ? 100 : 0);
      widths.push_back(100 * (estimates[i].high - estimates[i].low) / estimates[i].value);
      log_errors.push_back(log_error(estimates[i], measured[i]) / std::log(10.0));
    }
    table.add_row({{"property", info(property).column},
                   {"rows", rows.size()},
                   {"mre_percent", 100 * learn::mean_relative_error(measured, predicted)},
                   {"mae", learn::mean_absolute_error(measured, predicted)},
                   {"rmse", learn::root_mean_square_error(measured, predicted)},
                   {"r2", learn::r_squared(measured, predicted)},
                   {"coverage_percent", learn::mean(covered)},
                   {"width_percent", learn::median(widths)},
                   {"mae_log10", learn::mean(log_errors)}});
  }
  for (Column& column : table.columns) {
    column.digits = 3;
    column.detail = column.name == "mae_log10";
  }
  return table;
}

Table reliability_table(const ChanceOutcomes& outcomes) {
  struct Bin {
    std::size_t rows = 0;
    double chance = 0;
    double happened = 0;
  };
  std::array<Bin, 10> bins;
  for (std::size_t i = 0; i < outcomes.chances.size(); ++i) {
    Bin& bin = bins[std::min<std::size_t>(9, static_cast<std::size_t>(10 * outcomes.chances[i]))];
    ++bin.rows;
    bin.chance += outcomes.chances[i];
    bin.happened += outcomes.happened[i];
  }
  Table table{"reliability"};
  for (const Bin& bin : bins) {
    if (bin.rows == 0) continue;
    table.add_row({{"rows", bin.rows},
                   {"predicted", bin.chance / bin.rows},
                   {"observed", bin.happened / bin.rows}});
  }
  return table;
}

Table chance_table(std::span<const ChanceOutcomes> outcomes) {
  Table table{"glass"};
  for (const ChanceOutcomes& one : outcomes) {
    const Table bins = reliability_table(one);
    double gap = 0;
    for (std::size_t i = 0; i < bins.rows(); ++i) {
      gap += bins.at("rows").numbers[i] *
             std::abs(bins.at("predicted").numbers[i] - bins.at("observed").numbers[i]);
    }
    table.add_row({{"chance", one.name},
                   {"rows", one.chances.size()},
                   {"brier", std::pow(learn::root_mean_square_error(one.happened, one.chances), 2)},
                   {"balanced_accuracy", balanced_accuracy(one)},
                   {"calibration_error", gap / one.chances.size()}});
  }
  for (Column& column : table.columns) column.digits = 3;
  return table;
}

Table domain_table(std::span<const PropertyOutcomes> outcomes,
                   std::span<const Prediction> predictions) {
  std::array<std::vector<double>, 3> relative_errors;
  std::array<std::vector<double>, 3> covered;
  for (const PropertyOutcomes& one : outcomes) {
    std::vector<double> errors;
    for (std::size_t i = 0; i < one.rows.size(); ++i) {
      errors.push_back(log_error(one.estimates[i], one.measured[i]));
    }
    const double typical = learn::mean(errors);
    for (std::size_t i = 0; i < one.rows.size(); ++i) {
      const auto domain = static_cast<std::size_t>(predictions[one.rows[i]].domain());
      relative_errors[domain].push_back(errors[i] / typical);
      covered[domain].push_back(covers(one.estimates[i], one.measured[i]) ? 100 : 0);
    }
  }
  Table table{"domains"};
  for (std::size_t domain = 0; domain < covered.size(); ++domain) {
    table.add_row({{"domain", name(static_cast<Domain>(domain))},
                   {"values", covered[domain].size()},
                   {"error_over_mean", learn::mean(relative_errors[domain])},
                   {"coverage_percent", learn::mean(covered[domain])}});
  }
  for (Column& column : table.columns) column.digits = 3;
  return table;
}

}  // namespace glassforge::alloy
