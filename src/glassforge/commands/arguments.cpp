#include "glassforge/commands/arguments.hpp"

#include <algorithm>

#include "glassforge/commands/command.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {
namespace {

std::string spelled(const Option& option) {
  return option.positional ? option.name : "--" + option.name;
}

void check_number(const Option& option, const std::string& text) {
  const bool whole = option.kind == Option::Kind::integer;
  const auto number = parse_number(text);
  if (!number || (whole && !parse_integer(text))) {
    refuse("{}: {} is not a {}", spelled(option), excerpt(text),
           whole ? "whole number" : "number (use a decimal point, and no unit)");
  }
  if (option.positive && *number <= 0) refuse("{}: {} must be above 0", spelled(option), text);
  if (*number < option.minimum) {
    refuse("{}: {} must be at least {:g}", spelled(option), text, option.minimum);
  }
  if (*number > option.maximum) {
    refuse("{}: {} must be at most {:g}", spelled(option), text, option.maximum);
  }
}

void check_value(const Option& option, Value& value) {
  if (option.kind != Option::Kind::flag && value.text.empty()) {
    refuse("{} is empty", spelled(option));
  }
  if (option.kind == Option::Kind::integer || option.kind == Option::Kind::number) {
    check_number(option, value.text);
  }
  if (option.choices.empty()) return;
  const auto choice = std::find_if(option.choices.begin(), option.choices.end(), [&](auto& name) {
    return lowercase(name) == lowercase(value.text);
  });
  if (choice == option.choices.end()) {
    refuse("{}: {} is not one of {}", spelled(option), excerpt(value.text), join(option.choices));
  }
  value.text = *choice;
}

std::vector<Value> split_at_commas(const std::vector<Value>& values) {
  std::vector<Value> pieces;
  for (const Value& value : values) {
    for (const std::string_view piece : split(value.text, ',')) {
      if (!piece.empty()) pieces.push_back({std::string(piece)});
    }
  }
  return pieces;
}

}  // namespace

Arguments::Arguments(const std::vector<Option>& options, Values given) {
  for (const Option& option : options) {
    auto entry = given.extract(option.name);
    std::vector<Value> values = entry ? std::move(entry.mapped()) : std::vector<Value>();
    if (!values.empty()) given_.push_back(option.name);
    if (values.empty() && !option.fallback.empty()) values.push_back({option.fallback});
    if (option.count == Option::Count::list) values = split_at_commas(values);
    if (values.empty() && option.required) refuse("{} is needed: {}", spelled(option), option.help);
    if (values.size() > 1 && option.count == Option::Count::one) {
      refuse("{} takes one value, not {}", spelled(option), values.size());
    }
    for (Value& value : values) check_value(option, value);
    values_[option.name] = std::move(values);
  }
  if (!given.empty()) refuse("there is no option --{}", given.begin()->first);
}

bool Arguments::given(std::string_view name) const {
  return has(name) && std::find(given_.begin(), given_.end(), name) != given_.end();
}

const std::vector<Value>& Arguments::values(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) fail("the command declares no option --{}", name);
  return found->second;
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
  std::vector<std::string> result;
  for (const Value& value : values(name)) result.push_back(value.text);
  return result;
}

std::vector<double> Arguments::numbers(std::string_view name) const {
  std::vector<double> result;
  for (const Value& value : values(name)) result.push_back(parse_number(value.text).value());
  return result;
}

const Value& Arguments::value(std::string_view name) const {
  if (!has(name)) refuse("--{} is needed", name);
  return values(name).front();
}

double Arguments::number(std::string_view name) const { return parse_number(text(name)).value(); }

std::int64_t Arguments::integer(std::string_view name) const {
  return parse_integer(text(name)).value();
}

std::optional<double> Arguments::optional_number(std::string_view name) const {
  if (!has(name)) return {};
  return number(name);
}

}  // namespace glassforge::commands
