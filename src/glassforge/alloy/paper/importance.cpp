#include "glassforge/alloy/paper/importance.hpp"

#include <atomic>
#include <set>

#include "glassforge/core/error.hpp"
#include "glassforge/learn/folds.hpp"
#include "glassforge/learn/kernel_regression.hpp"
#include "glassforge/learn/metrics.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::alloy {
namespace {

/// One set of inputs, for one property, on one fold.
struct ImportanceTrial {
  PaperInputSet inputs;
  Property property;
  int fold;
  double held_out_mre = kMissing;
  double stopping_mre = kMissing;
};

/// The mean and spread of an input over the atoms, or of the shares themselves.
std::pair<double, double> input_moments(const Composition& alloy, PaperInput input) {
  double mean = 0;
  double square = 0;
  for (const auto& [element, fraction] : alloy) {
    const double value = input == PaperInput::mass_fraction ? alloy.mass_fraction(element)
                                                            : paper_input(input, element);
    mean += fraction * value;
    square += fraction * value * value;
  }
  return {mean, std::sqrt(std::max(0.0, square - mean * mean))};
}

/// Scaled on the training rows.
learn::KernelInputs moment_inputs(const Measurements& rows, std::span<const std::size_t> training,
                                  PaperInputSet inputs) {
  learn::FloatMatrix features(rows.size(), 2 * inputs.count());
  const float weight = std::sqrt(12.0F / features.columns());
  std::size_t column = 0;
  for (std::size_t input = 0; input < kPaperInputCount; ++input) {
    if (!inputs[input]) continue;
    std::array<std::vector<double>, 2> moments;
    for (const Measurement& row : rows) {
      const auto [mean, spread] = input_moments(row.composition, static_cast<PaperInput>(input));
      moments[0].push_back(mean);
      moments[1].push_back(spread);
    }
    for (const std::vector<double>& values : moments) {
      const std::vector<double> known = learn::take(values, training);
      const double mean = learn::mean(known);
      const double scale =
          learn::is_constant(known) ? 0 : weight / learn::standard_deviation(known);
      for (std::size_t row = 0; row < rows.size(); ++row) {
        features(row, column) = (values[row] - mean) * scale;
      }
      ++column;
    }
  }
  return {features, learn::FloatMatrix(rows.size(), 1), learn::FloatMatrix(rows.size(), 1)};
}

std::vector<double> predict_from_moments(const Measurements& rows, const learn::Split& split,
                                         const ImportanceTrial& trial, std::uint64_t seed) {
  constexpr std::size_t kLandmarks = 256;
  // Tuning is cubic in its rows, and is done again in each of some 200 trials.
  constexpr std::size_t kTunedRows = 200;
  const learn::KernelInputs all = moment_inputs(rows, split.train, trial.inputs);
  const learn::KernelInputs inputs = all.select(split.train);
  std::vector<double> logs;
  for (const std::size_t row : split.train) logs.push_back(std::log(rows[row][trial.property]));
  const double mean = learn::mean(logs);
  const double spread = std::max(learn::standard_deviation(logs), 1e-6);
  std::vector<float> targets;
  targets.reserve(logs.size());
  for (const double value : logs) targets.push_back((value - mean) / spread);

  const learn::Rows tuned = learn::evenly_spaced(targets.size(), kTunedRows);
  const auto settings = learn::tune_kernel(inputs.select(tuned), learn::values_at(targets, tuned),
                                           Random(seed, "importance"));
  const learn::Clusters clusters = learn::kernel_clusters(inputs, settings, kLandmarks);
  std::vector<float> noise(targets.size(), settings.noise_variance);
  const learn::KernelRegression regression({inputs, targets, clusters, settings},
                                           learn::all_rows(targets.size()), noise);
  std::vector<double> predicted;
  for (const auto& estimate : regression.predict(learn::KernelQuery(all.select(split.test)))) {
    predicted.push_back(std::exp(mean + spread * estimate.mean));
  }
  return predicted;
}

void run_trial(ImportanceTrial& trial, const Measurements& rows, const ImportanceOptions& options,
               const Context& context, const std::function<void(double)>& progress) {
  const learn::Split split =
      learn::split_at(learn::random_folds(rows.size(), kImportanceFolds, context.seed), trial.fold);
  std::vector<Composition> alloys;
  std::vector<double> measured;
  for (const std::size_t row : split.test) {
    alloys.push_back(rows[row].composition);
    measured.push_back(rows[row][trial.property]);
  }
  std::vector<double> predicted(alloys.size());
  if (options.paper) {
    const PaperFit fit = fit_paper_network(learn::take(rows, split.train), trial.property,
                                           *options.paper, trial.inputs, context.seed, progress);
    fit.network.predict(alloys, predicted);
    trial.stopping_mre = fit.record.stopping.mre_percent();
  } else {
    predicted = predict_from_moments(rows, split, trial, context.seed);
  }
  trial.held_out_mre = 100 * learn::mean_relative_error(measured, predicted);
}

struct InputStep {
  PaperInput input;
  PaperInputSet inputs;
};

std::vector<InputStep> input_steps(bool adding) {
  std::vector<PaperInput> order(kPaperOrder.begin(), kPaperOrder.end());
  order.push_back(PaperInput::atomic_number);
  const PaperInputSet shares = PaperInputSet().set(index(PaperInput::mass_fraction));
  std::vector<InputStep> steps = {{PaperInput::mass_fraction, shares}};
  for (const PaperInput input : order) {
    steps.push_back(
        {input, PaperInputSet(adding ? steps.back().inputs : shares).set(index(input))});
  }
  return steps;
}

Table importance_table(const char* title, const std::vector<InputStep>& steps,
                       const std::vector<ImportanceTrial>& trials) {
  Table table{title};
  for (const InputStep& step : steps) {
    std::vector<Cell> cells = {{"input", name(step.input)}};
    for (const Property property : kPaperProperties) {
      std::vector<double> held_out;
      std::vector<double> stopping;
      for (const ImportanceTrial& trial : trials) {
        if (trial.inputs != step.inputs || trial.property != property) continue;
        held_out.push_back(trial.held_out_mre);
        if (!std::isnan(trial.stopping_mre)) stopping.push_back(trial.stopping_mre);
      }
      if (!held_out.empty()) cells.emplace_back(held_out_column(property), learn::mean(held_out));
      if (stopping.empty()) continue;
      cells.emplace_back(fmt::format("mre_{}_stopping_percent", info(property).short_name),
                         learn::mean(stopping));
    }
    table.add_row(cells);
  }
  for (Column& column : table.columns) {
    column.digits = 3;
    if (column.name.ends_with("_percent"))
      column.heading = column.name.substr(0, column.name.rfind('_')) + " %";
  }
  return table;
}

Table input_correlations(const std::set<Element>& elements) {
  const auto values_of = [&](PaperInput input) {
    std::vector<double> values;
    values.reserve(elements.size());
    for (const Element element : elements) values.push_back(paper_input(input, element));
    return values;
  };
  Table table{"correlations"};
  for (const PaperInput row : kPaperOrder) {
    std::vector<Cell> cells = {{"input", name(row)}};
    for (const PaperInput column : kPaperOrder) {
      cells.emplace_back(std::string(name(column)),
                         learn::pearson(values_of(row), values_of(column)));
    }
    table.add_row(cells);
  }
  for (Column& column : table.columns) column.digits = 2;
  return table;
}

}  // namespace

std::string held_out_column(Property property) {
  return fmt::format("mre_{}_percent", info(property).short_name);
}

Importance input_importance(std::span<const Measurement> rows, const ImportanceOptions& options,
                            const Context& context) {
  constexpr std::size_t kFewestRows = 2 * kFewestPaperRows;
  const std::vector<InputStep> alone = input_steps(false);
  const std::vector<InputStep> added = input_steps(true);
  std::vector<InputStep> distinct = alone;
  distinct.insert(distinct.end(), added.begin() + 2, added.end());

  std::array<Measurements, kPropertyCount> usable;
  std::set<Element> elements;
  std::vector<ImportanceTrial> trials;
  for (const Property property : kPaperProperties) {
    const Measurements& known = usable[index(property)] = paper_rows(rows, property);
    if (known.size() < kFewestRows) continue;
    for (const Measurement& row : known) {
      for (const Component& part : row.composition) elements.insert(part.element);
    }
    for (const InputStep& step : distinct) {
      for (std::size_t fold = 0; fold < options.tested_folds; ++fold) {
        trials.push_back({step.inputs, property, static_cast<int>(fold)});
      }
    }
  }
  if (trials.empty()) {
    refuse("importance needs E or yield strength for {} alloys of up to {} elements", kFewestRows,
           kPaperComponents);
  }
  std::atomic<std::size_t> done = 0;
  const auto progress = [&](double /*of_one_trial*/) {
    context.monitor->progress("fitting models", static_cast<double>(done) / trials.size());
  };
  parallel_for(trials.size(), context.threads, [&](std::size_t which) {
    progress(0);
    run_trial(trials[which], usable[index(trials[which].property)], options, context, progress);
    ++done;
  });
  return {importance_table("alone", alone, trials), importance_table("added", added, trials),
          input_correlations(elements)};
}

}  // namespace glassforge::alloy
