#pragma once

#include <string>
#include <vector>

#include "glassforge/alloy/data/measurement_reader.hpp"
#include "glassforge/commands/command.hpp"

namespace glassforge::commands {

Option basis_option();
Basis read_basis(const Arguments& arguments);

/// The formulas of a table option, in order, in the unit of --basis.
std::vector<Composition> read_formulas(const Arguments& arguments, std::string_view option,
                                       std::vector<std::string>& notes);

/// The rows of all the option's tables, not yet merged.
alloy::Measurements read_measurements(const Arguments& arguments, std::string_view option,
                                      std::vector<std::string>& notes);

/// From a list of symbols, each once, in the order given.
std::vector<Element> read_elements(const Arguments& arguments, std::string_view option);

Option components_option();
/// The fewest and the most, from "2:7" or "3".
std::pair<std::size_t, std::size_t> read_component_counts(const Arguments& arguments);

/// "Young's modulus (GPa)".
std::string axis_title(const alloy::PropertyInfo& property);

}  // namespace glassforge::commands
