#include "glassforge/commands/report_record.hpp"

#include <algorithm>

#include "glassforge/core/text.hpp"
#include "glassforge/core/version.hpp"

namespace glassforge::commands {
namespace {

constexpr std::size_t kMostRecordedValues = 100;
constexpr std::uintmax_t kLargestChecksummedBytes = 64 << 20;

std::string as_typed(const Option& option, const std::vector<Value>& values) {
  if (option.kind == Option::Kind::flag) return values.empty() ? "" : " --" + option.name;
  std::string typed;
  for (std::size_t index = 0; index < std::min(values.size(), kMostRecordedValues); ++index) {
    const bool continues_list = option.count == Option::Count::list && index > 0;
    typed += continues_list ? "," : option.positional ? " " : " --" + option.name + " ";
    typed += shell_word(values[index].text);
  }
  if (values.size() > kMostRecordedValues) typed += fmt::format(" ... ({} in all)", values.size());
  return typed;
}

bool may_name_input_file(const Option& option) {
  using enum Option::Kind;
  return option.name != "output" && option.name != "report" &&
         (option.kind == path || option.kind == table || option.kind == structure ||
          option.kind == text);
}

std::string describe_input_file(const Path& path) {
  const std::uintmax_t size = std::filesystem::file_size(path);
  std::string description = fmt::format("{}, {} bytes", path.string(), size);
  if (size <= kLargestChecksummedBytes && path.extension() != ".gz") {
    description += ", SHA-256 " + sha256(read_file(path));
  }
  return description;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> report_record(const Command& command,
                                                               const Arguments& arguments) {
  std::vector<std::pair<std::string, std::string>> record = {
      {"Command", "glassforge " + command.name},
      {"Defaults", ""},
      {"Version", std::string(version())}};
  for (const Option& option : all_options(command)) {
    const std::vector<Value>& values = arguments.values(option.name);
    record[arguments.given(option.name) ? 0 : 1].second += as_typed(option, values);
    if (!may_name_input_file(option)) continue;
    for (const Value& value : values) {
      std::error_code not_a_file;
      // book.xlsx#Name and log#2 name a part of a file.
      const std::string file = std::filesystem::exists(value.text, not_a_file)
                                   ? value.text
                                   : value.text.substr(0, value.text.rfind('#'));
      if (std::filesystem::is_regular_file(file, not_a_file)) {
        record.emplace_back("Input", describe_input_file(file));
      }
    }
  }
  return record;
}

}  // namespace glassforge::commands
