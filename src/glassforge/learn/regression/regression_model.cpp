#include "glassforge/learn/regression/regression_model.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "glassforge/core/table.hpp"

namespace glassforge::learn {
namespace {

constexpr std::string_view kRegressionFormat = "glassforge regression";
constexpr int kRegressionVersion = 1;

// The one list of stored fields, for writing and for reading.
template <typename Model, typename Visit>
void visit_linear_model(Model& model, Visit visit) {
  visit("response", model.response);
  visit("method", model.method);
  visit("penalty", model.penalty);
  visit("rows", model.rows);
  visit("r2_test", model.r2_test);
  visit("rmse_test", model.rmse_test);
  visit("predictors", model.predictors);
  visit("intercept", model.intercept);
  visit("coefficients", model.coefficients);
  visit("minimum", model.minimum);
  visit("maximum", model.maximum);
  visit("mean", model.mean);
  visit("covariance", model.covariance);
  visit("margin", model.margin);
}

LinearModel read_linear_model(const nlohmann::json& stored, std::string_view name) {
  const auto refuse_damaged = [&] {
    refuse("{}: the model of {} is damaged; save it again with regress --output", name,
           stored.at("response").get<std::string>());
  };
  if (!stored.at("rows").is_number_unsigned()) refuse_damaged();
  LinearModel model;
  visit_linear_model(model, [&](std::string_view key, auto& field) {
    if (key != "r2_test" || !stored.at("r2_test").is_null())
      stored.at(std::string(key)).get_to(field);
  });
  if (stored.at("r2_test").is_null()) model.r2_test = kMissing;
  const std::size_t count = model.predictors.size();
  if (model.coefficients.size() != count || model.minimum.size() != count ||
      model.maximum.size() != count || model.mean.size() != count ||
      model.covariance.size() != count * count || model.rows == 0 || model.margin < 0) {
    refuse_damaged();
  }
  return model;
}

}  // namespace

Interval LinearModel::predict(std::span<const double> values) const {
  double value = intercept;
  double leverage = 1.0 / rows;
  for (std::size_t i = 0; i < predictors.size(); ++i) {
    value += coefficients[i] * values[i];
    for (std::size_t j = 0; j < predictors.size(); ++j) {
      leverage +=
          (values[i] - mean[i]) * covariance[i * predictors.size() + j] * (values[j] - mean[j]);
    }
  }
  const double half_width = margin * std::sqrt(1 + leverage);
  return {value, value - half_width, value + half_width};
}

std::vector<std::size_t> LinearModel::outside_range(std::span<const double> values) const {
  std::vector<std::size_t> outside;
  for (std::size_t i = 0; i < predictors.size(); ++i) {
    if (values[i] < minimum[i] || values[i] > maximum[i]) outside.push_back(i);
  }
  return outside;
}

const LinearModel* RegressionModel::find(std::string_view response) const {
  for (const LinearModel& model : responses) {
    if (model.response == response) return &model;
  }
  return nullptr;
}

std::string to_json(const RegressionModel& model) {
  nlohmann::ordered_json stored = {{"format", kRegressionFormat}, {"version", kRegressionVersion}};
  for (const LinearModel& response : model.responses) {
    nlohmann::ordered_json fields;
    visit_linear_model(response, [&](const char* key, const auto& field) { fields[key] = field; });
    stored["responses"].push_back(std::move(fields));
  }
  stored["column_ranges"] = model.column_ranges;
  stored["constant_texts"] = model.constant_texts;
  return stored.dump(1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

RegressionModel parse_regression_model(std::string_view json, std::string_view name) {
  try {
    // Not ordered_json, whose parser copies values, and so recurses as deep as they nest.
    const auto stored = nlohmann::json::parse(json);
    if (stored.at("format").get<std::string>() != kRegressionFormat)
      refuse("{}: is not a model saved by regress --output", name);
    if (const auto version = stored.at("version").get<double>(); version > kRegressionVersion) {
      refuse("{}: has format version {}, and this release reads up to {}; update glassforge", name,
             version, kRegressionVersion);
    }
    RegressionModel model;
    for (const auto& response : stored.at("responses"))
      model.responses.push_back(read_linear_model(response, name));
    stored.at("column_ranges").get_to(model.column_ranges);
    stored.at("constant_texts").get_to(model.constant_texts);
    return model;
  } catch (const nlohmann::json::exception&) {
    refuse("{}: is damaged, or is not a model saved by regress --output", name);
  }
}

}  // namespace glassforge::learn
