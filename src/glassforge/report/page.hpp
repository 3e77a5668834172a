#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "glassforge/core/table.hpp"
#include "glassforge/report/chart.hpp"

namespace glassforge::report {

struct Page {
  std::string title;
  std::string summary;
  /// How the result was made, as name and text: the command, the version, the inputs.
  std::vector<std::pair<std::string, std::string>> record;
  std::span<const std::string> notes;
  std::span<const Chart> charts;
  std::span<const Table> tables;
};

/// One self-contained page that works offline.
std::string to_html(const Page& page);

}  // namespace glassforge::report
