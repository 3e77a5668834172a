#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "glassforge/core/reading/grid.hpp"

namespace glassforge {

/// Which rows of a grid play which part.
struct SheetLayout {
  std::optional<std::size_t> header;
  std::optional<std::size_t> units;
  std::vector<std::uint32_t> body;
  /// What was left out below the header, and why.
  std::vector<std::string> notes;
};

SheetLayout find_layout(const Grid& grid);

}  // namespace glassforge
