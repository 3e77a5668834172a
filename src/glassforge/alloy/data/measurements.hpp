#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "glassforge/alloy/properties.hpp"
#include "glassforge/core/chemistry/composition.hpp"
#include "glassforge/core/table.hpp"

namespace glassforge::alloy {

/// What is known of one alloy.
struct Measurement {
  explicit Measurement(Composition alloy) : composition(std::move(alloy)) { values.fill(kMissing); }

  Composition composition;
  /// By index(Property); kMissing where unmeasured.
  std::array<double, kPropertyCount> values{};
  std::optional<GlassClass> glass;
  /// The tables or papers that report it.
  std::vector<std::string> sources;

  double operator[](Property property) const { return values[index(property)]; }
  double& operator[](Property property) { return values[index(property)]; }
  bool has(Property property) const { return !std::isnan((*this)[property]); }
  bool empty() const;
};

using Measurements = std::vector<Measurement>;

/// One row for each Composition::key(), in order of first appearance: the median of repeated
/// values, the thickest glass reported, and every source.
Measurements merge(std::span<const Measurement> rows);

/// Two of Tg, Tx and Tl, if the one that should be lower is higher by more than laboratories
/// differ.
std::optional<std::pair<Property, Property>> disordered_temperatures(const Measurement& row);

/// `formula`, the ten properties, `glass` and `sources`.
Table to_table(std::span<const Measurement> rows);

}  // namespace glassforge::alloy
