#pragma once

// The six public tables of measurements. docs/measurements.md states the cleaning rules.

#include <optional>
#include <span>

#include "glassforge/alloy/data/measurements.hpp"
#include "glassforge/core/download.hpp"

namespace glassforge::alloy {

struct PublicData {
  Measurements merged;
  Table sources;   ///< For each table, its rows, how many were kept, and its credit.
  Table cleaning;  ///< For each table and rule, the rows that it touched.
};

/// Brings the tables into the cache, by download or from a local folder, cleans and merges them,
/// and stores the result for fetched_measurements().
PublicData fetch_public_data(const std::optional<Path>& folder, Monitor& monitor);

Path merged_table_path();

/// Nothing until fetch_public_data() has run.
std::optional<Measurements> fetched_measurements();

/// Fetches them first if need be.
Measurements public_measurements(Monitor& monitor);

}  // namespace glassforge::alloy
