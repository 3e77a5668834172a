#include "glassforge/alloy/ensemble/training_set.hpp"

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
    const bool whole = random.below(2) == 0 && members.size() * count <= rows.size();
    for (const std::size_t row : members) groups[row] = whole ? system : std::to_string(row);
  }
  return learn::group_folds(groups, count, random.bits());
}

learn::Rows TrainingSet::network_rows(std::span<const std::size_t> candidates,
                                      std::span<const int> folds, int fold) const {
  // Own rows add at most a fifth to the table.
  const std::size_t repeats = 1 + std::min<std::size_t>(4, rows.size() / (5 * own_rows + 1));
  learn::Rows result;
  for (const std::size_t row : candidates) {
    if (folds[row] != fold) result.insert(result.end(), row < own_rows ? repeats : 1, row);
  }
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
