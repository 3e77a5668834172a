#pragma once

#include <map>
#include <span>
#include <string>

#include "glassforge/alloy/data/measurements.hpp"
#include "glassforge/core/download.hpp"
#include "glassforge/core/reading/sheet.hpp"

namespace glassforge::alloy {

/// What the rules made of one table.
struct CleanedTable {
  Measurements rows;
  std::map<std::string, std::size_t> rows_by_rule;
};

class TableCleaner;

struct PublicTable {
  std::string_view name;
  RemoteFile file;
  void (*read)(TableCleaner& cleaner);

  CleanedTable clean(const Sheet& sheet) const;
};

std::span<const PublicTable> public_tables();

}  // namespace glassforge::alloy
