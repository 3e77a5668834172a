#pragma once

// The design paper's stages II to IV: draw alloys, predict them, and keep statistics alone.

#include <map>
#include <optional>

#include "glassforge/alloy/alloy_sample.hpp"
#include "glassforge/alloy/model.hpp"
#include "glassforge/core/table_output.hpp"

namespace glassforge::alloy {

/// The thirty that the paper names, and the two most frequent other metals in the measurements.
std::vector<Element> paper_elements();

struct ScreenOptions {
  /// What is averaged and ranked; the chance of glass is only averaged.
  Request request;
  /// How many of the best to keep for each quantity and number of components.
  std::size_t best = 3;
  /// If set, receives every alloy's prediction as CSV.
  TextSink every_alloy;
};

/// Sums over a group of alloys. The last value is the chance of glass.
struct ScreenSums {
  std::uint64_t alloys = 0;
  std::array<double, kQuantityCount + 1> values{};
  std::array<double, kQuantityCount + 1> squares{};

  ScreenSums& operator+=(const ScreenSums& other);
  double mean(std::size_t value) const { return values[value] / static_cast<double>(alloys); }
};

struct ScreenedAlloy {
  Composition alloy;
  double value;
};

struct ScreenRanking {
  /// Only alloys that are likely to form a glass and inside the model's domain.
  bool glasses_only;
  Quantity quantity;
  std::size_t components;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted comparison.
  friend auto operator<=>(const ScreenRanking&, const ScreenRanking&) = default;
};

struct ScreenResult {
  /// By base element and number of components. Among equal shares the base is chosen at random.
  std::map<std::pair<Element, std::size_t>, ScreenSums> groups;
  /// The highest first.
  std::map<ScreenRanking, std::vector<ScreenedAlloy>> best;
  std::uint64_t outside_domain = 0;
};

/// In constant memory. The result does not depend on the number of threads.
ScreenResult screen(const Model& model, const AlloySample& sample, const ScreenOptions& options,
                    const Context& context);

/// The share of a quantity's variance that lies between the groups (eta squared).
double variance_between(const std::vector<ScreenSums>& groups, Quantity quantity);

}  // namespace glassforge::alloy
