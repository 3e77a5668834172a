#include <algorithm>
#include <cmath>
#include <tuple>

#include "glassforge/alloy/ensemble/property_model.hpp"
#include "glassforge/alloy/ensemble/property_scales.hpp"
#include "glassforge/core/error.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::alloy {
namespace {

constexpr int kPropertyFolds = 8;

constexpr learn::IntervalRule kUsualInterval = {{4, 3, 2, 2, 1}};

learn::Rows rows_with(std::span<const Measurement> rows, Property property) {
  learn::Rows found;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].has(property)) found.push_back(i);
  }
  if (found.size() < kFewestRows) found.clear();
  return found;
}

// Each output starts from those that it follows: moduli and strength from E and Tg, hardness from
// strength, Tx and Tl from Tg.
learn::FloatMatrix property_coupling() {
  using enum Property;
  learn::FloatMatrix coupling(kPropertyCount, kPropertyCount);
  for (std::size_t k = 0; k < kPropertyCount; ++k) coupling(k, k) = 1;
  for (const auto& [from, to, weight] :
       std::initializer_list<std::tuple<Property, Property, float>>{{E, yield, 0.6F},
                                                                    {E, G, 1.0F},
                                                                    {E, K, 0.5F},
                                                                    {E, hardness, 0.7F},
                                                                    {yield, hardness, 0.4F},
                                                                    {Tg, Tx, 0.9F},
                                                                    {Tg, Tl, 0.5F},
                                                                    {Tg, E, 0.3F},
                                                                    {Tg, yield, 0.4F},
                                                                    {Tg, G, 0.3F},
                                                                    {Tg, K, 0.2F},
                                                                    {Tg, hardness, 0.3F}}) {
    coupling(index(from), index(to)) = weight;
  }
  return coupling;
}

// One held-out row of a property.
struct HeldOutRow {
  learn::KernelEstimate estimate;
  double baseline;
  double network;
  double measured;
};

double best_kernel_share(std::span<const HeldOutRow> rows, double centre, double spread) {
  double best = 0;
  double least = HUGE_VAL;
  for (int step = 0; step <= 20; ++step) {
    double sum = 0;
    for (const HeldOutRow& row : rows) {
      const double local = row.baseline + centre + spread * row.estimate.mean;
      sum += std::abs(row.network + step / 20.0 * (local - row.network) - row.measured);
    }
    if (sum < least) std::tie(least, best) = std::pair(sum, step / 20.0);
  }
  // The best share is noisy, so it is held near the usual one: about half, and more in a small
  // table. It is also too high, as the mean of the networks beats the one that was held out.
  const auto count = static_cast<double>(rows.size());
  const double usual = 0.5 + 25 / (count + 55);
  return (count * 0.85 * best + 200 * usual) / (count + 200);
}

}  // namespace

std::optional<PropertyModel> PropertyModel::train(const TrainingSet& training) {
  std::vector<Property> learnt;
  for (const Property property : kProperties) {
    if (!rows_with(training.rows, property).empty()) learnt.push_back(property);
  }
  if (learnt.empty()) return {};

  PropertyModel model;
  const std::vector<int> folds = training.folds(kPropertyFolds);
  const learn::FloatMatrix held_out = model.train_networks(training, folds);
  const learn::FloatMatrix outputs = model.mean_outputs(training.described);
  // The last properties have the most rows, and should start first.
  std::reverse(learnt.begin(), learnt.end());
  training.run(learnt.size(), 0.5, 1, [&](std::size_t job) {
    model.parts_[index(learnt[job])] =
        model.train_part(training, learnt[job], folds, outputs, held_out);
  });
  return model;
}

learn::FloatMatrix PropertyModel::train_networks(const TrainingSet& training,
                                                 std::span<const int> folds) {
  const std::size_t count = training.rows.size();
  learn::Examples examples{training.described.network, learn::FloatMatrix(count, kPropertyCount),
                           learn::FloatMatrix(count, kPropertyCount)};
  centres_.assign(kPropertyCount, 0);
  for (const Property property : kProperties) {
    const learn::Rows rows = rows_with(training.rows, property);
    const std::size_t k = index(property);
    std::vector<double> logs;
    for (const std::size_t row : rows) {
      const float ideal = property == Property::density ? training.described.ideal_density[row] : 0;
      logs.push_back(std::log(training.rows[row][property]) - ideal);
    }
    if (!rows.empty()) centres_[k] = learn::mean(logs);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      examples.targets(rows[i], k) = (logs[i] - centres_[k]) / kLogScale[k];
      // Properties count nearly alike, however many rows each has.
      examples.weights(rows[i], k) = std::pow(500.0 / (rows.size() + 50.0), 0.8);
    }
  }
  std::size_t measured = 0;
  for (std::size_t row = 0; row < count; ++row) {
    measured += learn::largest(examples.weights.row(row)) > 0;
  }

  const learn::NetworkOptions options{
      .width = measured < 200 ? 32U : 96U,
      .steps = std::clamp<std::size_t>(7 * measured / 2, 600, 20000),
      .rate = 0.012F,
      .weight_decay = 0.05F,
      .input_noise = 0.1F,
      .coupling = property_coupling()};
  auto [networks, held_out] = training.train_networks(examples, folds, options, 0, 0.5);
  networks_ = std::move(networks);
  return std::move(held_out);
}

PropertyModel::Part PropertyModel::train_part(const TrainingSet& training, Property property,
                                              std::span<const int> folds,
                                              const learn::FloatMatrix& outputs,
                                              const learn::FloatMatrix& held_out) const {
  const learn::Rows rows = rows_with(training.rows, property);
  const std::vector<float>& density = training.described.ideal_density;
  std::vector<Composition> alloys;
  std::vector<double> logs;
  std::vector<double> excess;
  std::vector<int> fold_of;
  for (const std::size_t row : rows) {
    alloys.push_back(training.rows[row].composition);
    logs.push_back(std::log(training.rows[row][property]));
    excess.push_back(logs.back() - baseline(property, outputs.row(row), density[row]));
    fold_of.push_back(folds[row]);
  }
  const double centre = learn::mean(excess);
  const double spread = std::max(learn::standard_deviation(excess), 0.01);
  std::vector<float> targets(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) targets[i] = (excess[i] - centre) / spread;

  const learn::KernelInputs inputs = training.described.kernel.select(rows);
  const learn::KernelSettings settings =
      tune_kernel(inputs, targets, Random(training.context.seed, "kernel tuning", index(property)));
  const learn::Clusters clusters =
      kernel_clusters(inputs, settings, std::clamp<std::size_t>(rows.size() * 4 / 5, 160, 1024));
  const learn::KernelRegression::Data data{inputs, targets, clusters, settings};
  std::vector<float> noise(rows.size(), settings.noise_variance);
  Part part{learn::KernelRegression(data, learn::all_rows(rows.size()), noise, 4), centre, spread};
  part.elements = elements_of(alloys);

  std::vector<HeldOutRow> tested;
  for (int fold = 0; fold < kPropertyFolds; ++fold) {
    if (training.context.monitor->stop_requested()) throw Interrupted();
    const learn::Split split = learn::split_at(fold_of, fold);
    if (split.test.empty() || split.train.size() < 3) continue;
    const auto estimates = learn::KernelRegression(data, split.train, noise)
                               .predict(learn::KernelQuery(inputs.select(split.test)));
    for (std::size_t i = 0; i < split.test.size(); ++i) {
      const std::size_t at = split.test[i];
      tested.push_back({estimates[i], logs[at] - excess[at],
                        network_log(property, held_out.row(rows[at]), density[rows[at]]),
                        logs[at]});
    }
  }
  part.kernel_share = best_kernel_share(tested, centre, spread);
  std::vector<learn::HeldOutError> errors(tested.size());
  for (std::size_t i = 0; i < tested.size(); ++i) {
    const HeldOutRow& row = tested[i];
    errors[i].error =
        part.blend(row.estimate, row.baseline, row.network, errors[i].terms) - row.measured;
  }
  part.interval = fit_interval_rule(errors, kUsualInterval);
  return part;
}

}  // namespace glassforge::alloy
