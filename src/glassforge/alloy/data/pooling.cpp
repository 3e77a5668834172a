#include "glassforge/alloy/data/pooling.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include "glassforge/core/error.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::alloy {
namespace {

/// It agrees with the other class, and answers what that leaves open.
bool says_more(GlassClass glass, GlassClass other) {
  using enum GlassClass;
  if (other == amorphous) return glass == ribbon || glass == bulk;
  return other == not_bulk && (glass == crystal || glass == ribbon);
}

}  // namespace

bool is_simulated(const Measurement& row) {
  return std::any_of(row.sources.begin(), row.sources.end(),
                     [](const std::string& source) { return lowercase(source) == "simulation"; });
}

void require_one_kind(std::span<const Measurement> rows, bool with_public) {
  const auto simulated = std::find_if(rows.begin(), rows.end(), is_simulated);
  if (simulated == rows.end()) return;
  if (!with_public && std::all_of(rows.begin(), rows.end(), is_simulated)) return;
  refuse(
      "{} has the source \"simulation\", and simulated values cannot be pooled with measurements: "
      "they come from far higher cooling and strain rates; train on the simulated rows alone{}",
      simulated->composition.formula(), with_public ? ", without --with-public" : "");
}

Measurements pool(std::span<const Measurement> own, std::span<const Measurement> published) {
  Measurements rows(own.begin(), own.end());
  std::unordered_map<std::string, std::size_t> own_index;
  for (std::size_t i = 0; i < own.size(); ++i) own_index.emplace(own[i].composition.key(), i);
  for (const Measurement& row : published) {
    const auto found = own_index.find(row.composition.key());
    if (found == own_index.end()) {
      rows.push_back(row);
      continue;
    }
    Measurement& kept = rows[found->second];
    for (const Property property : kProperties) {
      if (!kept.has(property)) kept[property] = row[property];
    }
    if (!kept.glass || (row.glass && says_more(*row.glass, *kept.glass))) kept.glass = row.glass;
  }
  return rows;
}

std::vector<std::size_t> nearest_measured(std::span<const Measurement> rows,
                                          const Composition& alloy, std::size_t count) {
  std::vector<std::pair<double, std::size_t>> ranked(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    ranked[i] = {distance(alloy, rows[i].composition), i};
  }
  std::vector<std::size_t> nearest(std::min(count, rows.size()));
  std::partial_sort(ranked.begin(), ranked.begin() + std::ssize(nearest), ranked.end());
  for (std::size_t i = 0; i < nearest.size(); ++i) nearest[i] = ranked[i].second;
  return nearest;
}

}  // namespace glassforge::alloy
