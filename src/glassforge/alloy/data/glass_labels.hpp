#pragma once

// What a table says of each sample's structure, as a GlassClass.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "glassforge/alloy/data/measurements.hpp"
#include "glassforge/core/reading/sheet.hpp"

namespace glassforge::alloy {

/// Sets the class of each of the sheet's rows, whose Dmax must have been read. Returns the columns
/// that it used: none if the table says nothing of glass.
std::vector<std::size_t> read_glass_classes(const Sheet& sheet, std::span<Measurement> rows,
                                            std::vector<std::string>& notes);

}  // namespace glassforge::alloy
