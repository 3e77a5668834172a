#include "glassforge/alloy/ensemble/training_set.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <string>

namespace glassforge::alloy {

std::vector<int> TrainingSet::folds(int count) const {
  std::map<std::string, learn::Rows> systems;
  for (std::size_t i = 0; i < rows.size(); ++i) systems[rows[i].composition.system()].push_back(i);
  Random random(context.seed, "calibration folds", count);
  std::vector<std::string> groups(rows.size());
  for (const auto& [system, members] : systems) {
    const bool whole = random.below(5) < 3 && members.size() * count <= rows.size();
    for (const std::size_t row : members) groups[row] = whole ? system : std::to_string(row);
  }
  return learn::group_folds(groups, count, random.bits());
}

TrainingSet::FoldNetworks TrainingSet::train_networks(const learn::Examples& examples,
                                                      std::span<const int> folds,
                                                      const learn::NetworkOptions& options,
                                                      double from, double to) const {
  // Own rows add at most a fifth to the table.
  const std::size_t repeats = 1 + std::min<std::size_t>(4, rows.size() / (5 * own_rows + 1));
  const auto rows_outside = [&](int fold) {
    learn::Rows result;
    for (std::size_t row = 0; row < folds.size(); ++row) {
      if (folds[row] == fold || learn::largest(examples.weights.row(row)) == 0) continue;
      result.insert(result.end(), row < own_rows ? repeats : 1, row);
    }
    return result;
  };
  learn::NetworkOptions finish = options;
  finish.steps = options.steps * 2 / 5;
  finish.rate = options.rate * 0.3F;

  FoldNetworks result{{}, learn::FloatMatrix(folds.size(), examples.targets.columns())};
  const int count = *std::max_element(folds.begin(), folds.end()) + 1;
  for (int fold = 0; fold < count; ++fold) {
    result.networks.emplace_back(examples, options, Random(context.seed, "first weights", fold));
  }
  run(count, from, to, [&](std::size_t job) {
    const int fold = static_cast<int>(job);
    learn::Network& network = result.networks[job];
    network.train(examples, rows_outside(fold), options, Random(context.seed, "batches", job),
                  *context.monitor);
    const learn::Rows held = learn::split_at(folds, fold).test;
    learn::FloatMatrix outputs;
    network.predict(select_rows(examples.inputs, held), outputs);
    for (std::size_t i = 0; i < held.size(); ++i) {
      learn::add_scaled(result.held_out.row(held[i]), outputs.row(i), 1);
    }
    network.train(examples, rows_outside(count), finish, Random(context.seed, "last batches", job),
                  *context.monitor);
  });
  return result;
}

void TrainingSet::run(std::size_t jobs, double from, double to,
                      const std::function<void(std::size_t)>& job) const {
  std::atomic<std::size_t> done = 0;
  parallel_for(jobs, context.threads, [&](std::size_t index) {
    job(index);
    progress(from + (to - from) * static_cast<double>(++done) / static_cast<double>(jobs));
  });
}

}  // namespace glassforge::alloy
