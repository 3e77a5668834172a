#include "glassforge/alloy/prediction.hpp"

#include <algorithm>
#include <string>

#include "glassforge/core/error.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::alloy {
namespace {

constexpr std::array<PropertyInfo, kQuantityCount - kPropertyCount> kDerivedInfo = {{
    {"poisson_ratio", "poisson", "Poisson's ratio", "", 0, 0.5},
    {"elastic_limit_percent", "elastic_limit", "Elastic limit", "%", 0.1, 10},
    {"specific_strength_kNm_kg", "specific_strength", "Specific strength", "kN·m/kg", 1, 5000},
    {"supercooled_range_K", "supercooled_range", "Supercooled range", "K", 0, 500},
    {"price_USD_kg", "price", "Price of the elements", "USD/kg", 0, 1e12},
}};

struct Recipe {
  Quantity result;
  Quantity first;
  Quantity second;
};

constexpr std::array<Recipe, 4> kRecipes = {{
    {Quantity::poisson_ratio, Quantity::G, Quantity::K},
    {Quantity::elastic_limit, Quantity::yield, Quantity::E},
    {Quantity::specific_strength, Quantity::yield, Quantity::density},
    {Quantity::supercooled_range, Quantity::Tx, Quantity::Tg},
}};

// From bench/accuracy.py on new systems: each property's mean error in the logarithm, and the rank
// correlations of the errors among the elastic properties and among the temperatures.
constexpr std::array<double, kPropertyCount> kErrorSpread = {0.078, 0.101, 0.056, 0.049, 0.096,
                                                             0.017, 0.025, 0.029, 0.033, 0.515};
constexpr auto kErrorCorrelations = [] {
  std::array<std::array<double, kPropertyCount>, kPropertyCount> table{};
  const auto set = [&](Property first, Property second, double value) {
    table[index(first)][index(second)] = table[index(second)][index(first)] = value;
  };
  using enum Property;
  for (const Property property : kProperties) set(property, property, 1);
  set(E, G, 0.97);
  set(E, K, 0.36);
  set(G, K, 0.28);
  set(E, yield, 0.35);
  set(G, yield, 0.19);
  set(Tg, Tx, 0.5);
  set(Tg, Tl, 0.23);
  return table;
}();

// A quantity's error as a sum of the measured properties' standardised errors.
std::array<double, kPropertyCount> error_loadings(Quantity quantity) {
  std::array<double, kPropertyCount> loadings{};
  if (index(quantity) < kPropertyCount) loadings[index(quantity)] = 1;
  for (const Recipe& recipe : kRecipes) {
    if (recipe.result != quantity) continue;
    const double sign = quantity == Quantity::poisson_ratio ? -1 : 1;
    loadings[index(recipe.first)] = sign * kErrorSpread[index(recipe.first)];
    loadings[index(recipe.second)] = -sign * kErrorSpread[index(recipe.second)];
  }
  return loadings;
}

double error_covariance(Quantity first, Quantity second) {
  const auto left = error_loadings(first);
  const auto right = error_loadings(second);
  double sum = 0;
  for (std::size_t i = 0; i < kPropertyCount; ++i) {
    for (std::size_t j = 0; j < kPropertyCount; ++j) {
      sum += left[i] * kErrorCorrelations[i][j] * right[j];
    }
  }
  return sum;
}

// The 95th percentile of Student's t with four degrees of freedom.
constexpr double kStudentBound = 2.131846786;

double poisson_ratio_of(double shear_over_bulk) {
  return (3 - 2 * shear_over_bulk) / (6 + 2 * shear_over_bulk);
}

Estimate follow(const Recipe& recipe, const Estimate& first, const Estimate& second) {
  const double a = first.log_half_width();
  const double b = second.log_half_width();
  const double correlation = kErrorCorrelations[index(recipe.first)][index(recipe.second)];
  const double width = std::sqrt(a * a + b * b - 2 * correlation * a * b);
  const Estimate ratio = Estimate::from_log(std::log(first.value / second.value), width);
  const auto mapped = [&](auto function) {
    const double one = function(ratio.low);
    const double other = function(ratio.high);
    // Both the range and Poisson's ratio are positive for any metallic glass.
    const double value = function(ratio.value);
    const double low = std::max(std::min(one, other), std::min(value, value / 100));
    return Estimate{value, low, std::max(one, other), first.guessed || second.guessed};
  };
  switch (recipe.result) {
    case Quantity::poisson_ratio:
      return mapped(poisson_ratio_of);
    case Quantity::elastic_limit:
      return mapped([](double x) { return 100 * x; });
    case Quantity::specific_strength:
      return mapped([](double x) { return 1000 * x; });
    default:
      return mapped([&](double x) { return second.value * (x - 1); });
  }
}

void add_estimate_columns(Table& table, std::span<const Prediction> predictions,
                          Quantity quantity) {
  const auto add = [&](const char* suffix, double Estimate::*field) {
    Column& column = table.add_numbers(std::string(info(quantity).column) + suffix);
    column.digits = 3;
    column.numbers.reserve(predictions.size());
    for (const Prediction& row : predictions) column.numbers.push_back(row[quantity].*field);
  };
  add("", &Estimate::value);
  if (quantity == Quantity::price) return;
  add("_low", &Estimate::low);
  add("_high", &Estimate::high);
}

}  // namespace

const PropertyInfo& info(Quantity quantity) {
  if (index(quantity) < kPropertyCount) return info(static_cast<Property>(quantity));
  return kDerivedInfo[index(quantity) - kPropertyCount];
}

Quantity parse_quantity(std::string_view name) {
  if (const auto property = find_property(trim(name))) return as_quantity(*property);
  const std::string wanted = lowercase(trim(name));
  std::vector<std::string> names;
  for (const Quantity quantity : Request::everything().list()) {
    const PropertyInfo& known = info(quantity);
    if (wanted == lowercase(known.column) || wanted == known.short_name) return quantity;
    names.emplace_back(known.short_name);
  }
  refuse("{} is not a property; choose from {}", excerpt(name), join(names));
}

Request::Request(std::initializer_list<Quantity> wanted, bool with_glass) : glass(with_glass) {
  for (const Quantity quantity : wanted) add(quantity);
}

Request Request::everything() {
  Request request({}, true);
  request.quantities.set();
  return request;
}

std::vector<Quantity> Request::list() const {
  std::vector<Quantity> result;
  for (std::size_t i = 0; i < kQuantityCount; ++i) {
    if (quantities[i]) result.push_back(static_cast<Quantity>(i));
  }
  return result;
}

Estimate Estimate::from_log(double log_value, double half_width) {
  const double value = std::exp(log_value);
  const double factor = std::exp(half_width);
  return {value, value / factor, value * factor};
}

double Estimate::probability_below(double bound) const {
  if (bound <= 0) return 0;
  const double side = std::log(bound < value ? value / low : high / value);
  if (side == 0 || std::isinf(bound)) return bound >= value ? 1 : 0;
  const double t = kStudentBound * std::log(bound / value) / side;
  const double s = t / std::sqrt(t * t + 4);
  return 0.5 + s * (3 - s * s) / 4;
}

double Estimate::quantile(double probability) const {
  const double s = 2 * std::sin(std::asin(2 * probability - 1) / 3);
  const double t = 2 * s / std::sqrt(1 - s * s);
  return value * std::pow(t < 0 ? value / low : high / value, t / kStudentBound);
}

std::string_view name(Domain domain) {
  constexpr std::array<std::string_view, 3> kNames = {"inside", "edge", "outside"};
  return kNames[static_cast<std::size_t>(domain)];
}

Request with_ingredients(Request request) {
  for (const Recipe& recipe : kRecipes) {
    if (!request.has(recipe.result)) continue;
    request.add(recipe.first);
    request.add(recipe.second);
  }
  return request;
}

Request with_derived(Request request) {
  for (const Recipe& recipe : kRecipes) {
    if (request.has(recipe.first) && request.has(recipe.second)) request.add(recipe.result);
  }
  request.add(Quantity::price);
  return request;
}

double error_correlation(Quantity first, Quantity second) {
  if (first == second) return 1;
  if (first == Quantity::price || second == Quantity::price) return 0;
  return error_covariance(first, second) /
         std::sqrt(error_covariance(first, first) * error_covariance(second, second));
}

void derive(const Composition& alloy, const Request& request, Prediction& prediction) {
  for (const Recipe& recipe : kRecipes) {
    const Estimate& first = prediction[recipe.first];
    const Estimate& second = prediction[recipe.second];
    if (!request.has(recipe.result) || first.missing() || second.missing()) continue;
    prediction[recipe.result] = follow(recipe, first, second);
  }
  if (request.has(Quantity::price)) {
    const double price = alloy.price_USD_kg();
    prediction[Quantity::price] = {price, price, price};
  }
}

Table prediction_table(std::span<const Composition> alloys, std::span<const Prediction> predictions,
                       const Request& request) {
  Table table{"predictions"};
  auto& formulas = table.add_texts("formula").texts;
  for (const Composition& alloy : alloys) formulas.push_back(alloy.formula());
  const std::vector<Quantity> quantities = request.list();
  for (const Quantity quantity : quantities) add_estimate_columns(table, predictions, quantity);

  const auto add_chance = [&](const char* column_name, double Prediction::*field) {
    Column& column = table.add_numbers(column_name);
    column.digits = 2;
    for (const Prediction& row : predictions) column.numbers.push_back(row.*field);
  };
  if (request.glass) {
    add_chance("p_glass", &Prediction::p_glass);
    add_chance("p_bulk", &Prediction::p_bulk);
  }
  auto& domains = table.add_texts("domain").texts;
  for (const Prediction& row : predictions) domains.emplace_back(name(row.domain()));

  Column& guessed = table.add_texts("guessed");
  guessed.detail = true;
  for (const Prediction& row : predictions) {
    std::vector<std::string> names;
    for (const Quantity quantity : quantities) {
      if (row[quantity].guessed) names.emplace_back(info(quantity).short_name);
    }
    guessed.texts.push_back(join(names, " "));
    if (!names.empty()) guessed.detail = false;
  }
  return table;
}

}  // namespace glassforge::alloy
