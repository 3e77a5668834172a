#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/core/files.hpp"
#include "glassforge/core/table.hpp"

namespace glassforge::atoms {
struct Frame;
}

namespace glassforge::commands {

struct Option;

/// One value of an option. With a table or frames held in memory, `text` names them in messages.
struct Value {
  std::string text;
  std::shared_ptr<const Table> table;
  std::vector<std::shared_ptr<const atoms::Frame>> frames;
};

/// By option name. A flag is present, with any value, or absent.
using Values = std::map<std::string, std::vector<Value>, std::less<>>;

/// Values that have been checked against their options, with fallbacks filled in.
class Arguments {
 public:
  Arguments(const std::vector<Option>& options, Values given);

  /// The user gave it; for a flag, it is on.
  bool given(std::string_view name) const;
  /// The user gave it, or it has a fallback.
  bool has(std::string_view name) const { return !values(name).empty(); }

  const std::vector<Value>& values(std::string_view name) const;
  std::vector<std::string> texts(std::string_view name) const;
  std::vector<double> numbers(std::string_view name) const;

  /// These refuse an option without a value.
  const Value& value(std::string_view name) const;
  const std::string& text(std::string_view name) const { return value(name).text; }
  Path path(std::string_view name) const { return text(name); }
  double number(std::string_view name) const;
  std::int64_t integer(std::string_view name) const;

  std::optional<double> optional_number(std::string_view name) const;

  bool overwrite() const { return given("overwrite"); }
  bool wants_report() const { return given("report"); }

 private:
  Values values_;
  std::vector<std::string> given_;
};

}  // namespace glassforge::commands
