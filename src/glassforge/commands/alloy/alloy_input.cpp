#include "glassforge/commands/alloy/alloy_input.hpp"

#include <algorithm>

#include "glassforge/commands/sheet_input.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {

Option basis_option() {
  return {.name = "basis",
          .help = "What the numbers in formulas are: atomic percent, weight percent, or atoms",
          .fallback = "at",
          .choices = {"at", "wt", "ratio"}};
}

Basis read_basis(const Arguments& arguments) { return parse_basis(arguments.text("basis")); }

std::vector<Composition> read_formulas(const Arguments& arguments, std::string_view option,
                                       std::vector<std::string>& notes) {
  const Sheet sheet = read_sheet(arguments.value(option));
  notes.insert(notes.end(), sheet.notes().begin(), sheet.notes().end());
  return alloy::read_formulas(sheet, read_basis(arguments));
}

alloy::Measurements read_measurements(const Arguments& arguments, std::string_view option,
                                      std::vector<std::string>& notes) {
  alloy::Measurements rows;
  for (const Value& value : arguments.values(option)) {
    const auto more = alloy::read_measurements(read_sheet(value), read_basis(arguments), notes);
    rows.insert(rows.end(), more.begin(), more.end());
  }
  return rows;
}

std::vector<Element> read_elements(const Arguments& arguments, std::string_view option) {
  std::vector<Element> elements;
  for (const std::string& text : arguments.texts(option)) {
    for (const std::string_view symbol : split_words(text)) {
      const Element element = parse_element(symbol);
      if (std::count(elements.begin(), elements.end(), element) == 0) elements.push_back(element);
    }
  }
  return elements;
}

Option components_option() {
  return {.name = "components",
          .help = "How many elements an alloy has, as N or FEWEST:MOST",
          .fallback = "2:7"};
}

std::pair<std::size_t, std::size_t> read_component_counts(const Arguments& arguments) {
  const std::string& text = arguments.text("components");
  const std::vector<std::string_view> ends = split(text, ':');
  const std::int64_t fewest = parse_integer(ends.front()).value_or(0);
  const std::int64_t most = parse_integer(ends.back()).value_or(0);
  if (ends.size() > 2 || fewest < 1 || most < fewest) {
    refuse("--components {}: give a number of elements or a range, as in 3 or 2:7", excerpt(text));
  }
  return {fewest, most};
}

std::string axis_title(const alloy::PropertyInfo& property) {
  return fmt::format("{} ({})", property.label, property.unit.empty() ? "ratio" : property.unit);
}

}  // namespace glassforge::commands
