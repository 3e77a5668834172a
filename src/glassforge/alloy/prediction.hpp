#pragma once

#include <array>
#include <bitset>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "glassforge/alloy/properties.hpp"
#include "glassforge/core/chemistry/composition.hpp"
#include "glassforge/core/table.hpp"

namespace glassforge::alloy {

/// What is predicted: the measured properties, in their order, then what follows from them.
enum class Quantity : std::size_t {
  E,
  yield,
  G,
  K,
  hardness,
  density,
  Tg,
  Tx,
  Tl,
  Dmax,  ///< Given that the alloy casts as a glass at all: see Prediction::p_bulk.
  poisson_ratio,
  elastic_limit,
  specific_strength,
  supercooled_range,
  price,
};

inline constexpr std::size_t kQuantityCount = 15;

constexpr std::size_t index(Quantity quantity) { return static_cast<std::size_t>(quantity); }
constexpr Quantity as_quantity(Property property) { return static_cast<Quantity>(property); }

const PropertyInfo& info(Quantity quantity);

/// By column or short name, in any letter case. A refusal lists the names.
Quantity parse_quantity(std::string_view name);

/// What to predict. Less is quicker, and changes no value.
struct Request {
  Request() = default;
  Request(std::initializer_list<Quantity> wanted, bool with_glass = false);
  static Request everything();

  void add(Quantity quantity) { quantities.set(index(quantity)); }
  bool has(Quantity quantity) const { return quantities[index(quantity)]; }
  bool has(Property property) const { return quantities[index(property)]; }
  std::vector<Quantity> list() const;

  std::bitset<kQuantityCount> quantities;
  bool glass = false;  ///< p_glass and p_bulk.
};

/// A median and its 90% interval. On each side, the logarithm follows Student's t with four degrees
/// of freedom, as held-out errors do. An exact value, such as a price, has low == value == high.
struct Estimate {
  /// `half_width` is that of the interval of the logarithm.
  static Estimate from_log(double log_value, double half_width);

  double value = kMissing;
  double low = kMissing;
  double high = kMissing;
  /// Over 1 at% of the alloy is elements for which training held no value of this quantity.
  bool guessed = false;

  bool missing() const { return std::isnan(value); }
  double log_half_width() const { return std::log(high / low) / 2; }
  /// The chance that a measurement falls below `bound`.
  double probability_below(double bound) const;
  /// Its inverse, for a probability strictly between 0 and 1.
  double quantile(double probability) const;
};

enum class Domain { inside, edge, outside };

std::string_view name(Domain domain);

/// Novelty is 0 on the training alloys, and below this inside the domain.
inline constexpr double kEdgeNovelty = 1;
inline constexpr double kOutsideNovelty = 2;

/// What was not requested, or what the model was not trained on, may be missing.
struct Prediction {
  std::array<Estimate, kQuantityCount> estimates;
  double p_glass = kMissing;  ///< Forms a ribbon or better.
  double p_bulk = kMissing;   ///< Never above p_glass.
  /// Continuous in composition, and the same for any request.
  double novelty = 0;

  Domain domain() const {
    if (novelty < kEdgeNovelty) return Domain::inside;
    return novelty < kOutsideNovelty ? Domain::edge : Domain::outside;
  }
  Estimate& operator[](Quantity quantity) { return estimates[index(quantity)]; }
  const Estimate& operator[](Quantity quantity) const { return estimates[index(quantity)]; }
  Estimate& operator[](Property property) { return estimates[index(property)]; }
  const Estimate& operator[](Property property) const { return estimates[index(property)]; }
};

/// The request, and the measured properties that its derived quantities need.
Request with_ingredients(Request request);

/// The request, and every derived quantity that its measured properties allow.
Request with_derived(Request request);

/// Between the held-out errors of the logarithms of two quantities, as on the public data.
double error_correlation(Quantity first, Quantity second);

/// Fills in the requested derived quantities from the measured ones.
void derive(const Composition& alloy, const Request& request, Prediction& prediction);

/// `formula`, each requested quantity with `_low` and `_high`, `p_glass`, `p_bulk`, `domain`, and
/// `guessed`, which names the quantities that rest on no data for one of the alloy's elements.
Table prediction_table(std::span<const Composition> alloys, std::span<const Prediction> predictions,
                       const Request& request);

}  // namespace glassforge::alloy
