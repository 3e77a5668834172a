#include "glassforge/alloy/data/public_data.hpp"

#include "glassforge/alloy/data/measurement_reader.hpp"
#include "glassforge/alloy/data/public_tables.hpp"
#include "glassforge/core/table_output.hpp"

namespace glassforge::alloy {

// Raise the number whenever a rule or a column changes, so that no stale table is read.
Path merged_table_path() { return cache_folder() / "alloys" / "merged-1.csv"; }

PublicData fetch_public_data(const std::optional<Path>& folder, Monitor& monitor) {
  PublicData data{.sources = {"sources"}, .cleaning = {"cleaning"}};
  std::vector<Path> paths;
  for (const PublicTable& table : public_tables()) {
    paths.push_back(folder ? copy_to_cache(table.file, *folder) : download(table.file, monitor));
  }
  Measurements rows;
  for (std::size_t which = 0; which < paths.size(); ++which) {
    const PublicTable& table = public_tables()[which];
    const Sheet sheet = Sheet::read(paths[which]);
    const CleanedTable cleaned = table.clean(sheet);
    rows.insert(rows.end(), cleaned.rows.begin(), cleaned.rows.end());
    data.sources.add_row({{"source", table.name},
                          {"rows", sheet.rows()},
                          {"kept", cleaned.rows.size()},
                          {"credit", table.file.credit}});
    for (const auto& [rule, count] : cleaned.rows_by_rule) {
      data.cleaning.add_row({{"source", table.name}, {"rule", rule}, {"rows", count}});
    }
  }
  data.merged = merge(rows);
  for (Measurement& row : data.merged) {
    // Medians of different tables need not be in order, even if each table's rows are.
    if (const auto pair = disordered_temperatures(row))
      row[pair->first] = row[pair->second] = kMissing;
  }
  write_file(merged_table_path(), to_csv(to_table(data.merged)));
  return data;
}

std::optional<Measurements> fetched_measurements() {
  std::error_code ignored;
  if (!std::filesystem::exists(merged_table_path(), ignored)) return {};
  try {
    std::vector<std::string> notes;
    return read_measurements(Sheet::read(merged_table_path()), Basis::atomic, notes);
  } catch (const InputError& error) {
    refuse("the cached measurements are damaged ({}); run `glassforge data fetch` again",
           error.what());
  }
}

Measurements public_measurements(Monitor& monitor) {
  if (auto fetched = fetched_measurements()) return *std::move(fetched);
  fetch_public_data({}, monitor);
  // Read back, so that the first run and later ones see the same rounded formulas.
  return fetched_measurements().value_or(Measurements());
}

}  // namespace glassforge::alloy
