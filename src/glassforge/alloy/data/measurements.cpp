#include "glassforge/alloy/data/measurements.hpp"

#include <algorithm>
#include <unordered_map>

#include "glassforge/core/text.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::alloy {
namespace {

/// The thicker glass; but failing as a ribbon says more than failing in bulk.
std::optional<GlassClass> combined_class(std::optional<GlassClass> a, std::optional<GlassClass> b) {
  if (b == GlassClass::not_bulk) std::swap(a, b);
  if (a == GlassClass::not_bulk && b) return b == GlassClass::amorphous ? GlassClass::ribbon : b;
  return std::max(a, b);
}

Measurement merge_repeats(const std::vector<const Measurement*>& repeats) {
  Measurement merged(repeats.front()->composition);
  std::vector<double> values;
  for (const Property property : kProperties) {
    values.clear();
    for (const Measurement* row : repeats) {
      if (row->has(property)) values.push_back((*row)[property]);
    }
    if (!values.empty()) merged[property] = learn::median(values);
  }
  for (const Measurement* row : repeats) {
    merged.glass = combined_class(merged.glass, row->glass);
    merged.sources.insert(merged.sources.end(), row->sources.begin(), row->sources.end());
  }
  std::sort(merged.sources.begin(), merged.sources.end());
  merged.sources.erase(std::unique(merged.sources.begin(), merged.sources.end()),
                       merged.sources.end());
  return merged;
}

}  // namespace

bool Measurement::empty() const {
  return !glass &&
         std::all_of(values.begin(), values.end(), [](double v) { return std::isnan(v); });
}

std::optional<std::pair<Property, Property>> disordered_temperatures(const Measurement& row) {
  using enum Property;
  constexpr double kScatter_K = 30;
  for (const auto& [lower, higher] : {std::pair{Tg, Tx}, {Tx, Tl}, {Tg, Tl}}) {
    if (row[lower] > row[higher] + kScatter_K) return std::pair{lower, higher};
  }
  return {};
}

Measurements merge(std::span<const Measurement> rows) {
  std::unordered_map<std::string, std::size_t> place_of_key;
  std::vector<std::vector<const Measurement*>> alloys;
  for (const Measurement& row : rows) {
    const auto [place, is_new] = place_of_key.try_emplace(row.composition.key(), alloys.size());
    if (is_new) alloys.emplace_back();
    alloys[place->second].push_back(&row);
  }
  Measurements merged;
  merged.reserve(alloys.size());
  for (const auto& repeats : alloys) merged.push_back(merge_repeats(repeats));
  return merged;
}

Table to_table(std::span<const Measurement> rows) {
  Table table{.name = "measurements"};
  const auto add_texts = [&](const char* column, const auto& text_of) {
    auto& texts = table.add_texts(column).texts;
    for (const Measurement& row : rows) texts.emplace_back(text_of(row));
  };
  add_texts("formula", [](const Measurement& row) { return row.composition.formula(); });
  for (const Property property : kProperties) {
    auto& numbers = table.add_numbers(std::string(info(property).column)).numbers;
    for (const Measurement& row : rows) numbers.push_back(row[property]);
  }
  add_texts("glass", [](const Measurement& row) { return row.glass ? name(*row.glass) : ""; });
  add_texts("sources", [](const Measurement& row) { return join(row.sources, "; "); });
  return table;
}

}  // namespace glassforge::alloy
