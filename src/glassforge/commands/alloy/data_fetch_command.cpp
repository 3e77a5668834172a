#include <algorithm>

#include "glassforge/alloy/data/public_data.hpp"
#include "glassforge/commands/command.hpp"
#include "glassforge/core/table_output.hpp"
#include "glassforge/md/potentials/potential_library.hpp"

namespace glassforge::commands {
namespace {

Table measurement_counts(const alloy::Measurements& rows) {
  Table table{"properties"};
  const auto add = [&](std::string_view name, const auto& is_known) {
    table.add_row(
        {{"property", name}, {"alloys", std::count_if(rows.begin(), rows.end(), is_known)}});
  };
  for (const alloy::Property property : alloy::kProperties) {
    add(info(property).column, [&](const alloy::Measurement& row) { return row.has(property); });
  }
  add("glass", [](const alloy::Measurement& row) { return row.glass.has_value(); });
  return table;
}

/// A folder need not hold them all.
std::size_t copy_potentials(const Path& folder) {
  std::size_t copied = 0;
  for (const RemoteFile& file : md::remote_potentials()) {
    try {
      copy_to_cache(file, folder);
      ++copied;
    } catch (const InputError&) {
      continue;
    }
  }
  return copied;
}

Result run_data_fetch(const Arguments& arguments, const Context& context) {
  Result result;
  std::optional<Path> folder;
  if (arguments.has("from")) {
    folder = arguments.path("from");
    if (const std::size_t copied = copy_potentials(*folder); copied > 0) {
      const std::string note =
          fmt::format("{} of the {} named potentials were copied to the cache.", copied,
                      md::remote_potentials().size());
      context.monitor->message(note);
    }
  } else if (arguments.given("potentials")) {
    for (const RemoteFile& file : md::remote_potentials()) download(file, *context.monitor);
  }
  alloy::PublicData data = alloy::fetch_public_data(folder, *context.monitor);
  result.tables = {std::move(data.sources), measurement_counts(data.merged),
                   std::move(data.cleaning)};
  Table merged = to_table(data.merged);
  if (arguments.has("output")) write_file(arguments.path("output"), to_csv(merged));
  if (arguments.text("table") == merged.name) result.tables.push_back(std::move(merged));
  result.notes.push_back(
      fmt::format("{} alloys are in {}. The tables belong to their authors: credit them, and do "
                  "not redistribute them.",
                  data.merged.size(), alloy::merged_table_path().string()));
  return result;
}

}  // namespace

Command data_fetch_command() {
  return {
      .name = "data fetch",
      .summary = "Download, clean and merge the public measurements",
      .example = "glassforge data fetch --output public.csv",
      .options = {{.name = "from",
                   .kind = Option::Kind::path,
                   .help = "Take the tables, and any named potentials, from this folder instead"},
                  {.name = "potentials",
                   .kind = Option::Kind::flag,
                   .help = "Also download every named potential, for use without a network"},
                  {.name = "output",
                   .kind = Option::Kind::path,
                   .help = "Also write the merged table to this CSV file",
                   .new_file = true}},
      .tables = {"sources", "properties", "cleaning", "measurements"},
      .terminal_tables = 2,
      .run = run_data_fetch};
}

}  // namespace glassforge::commands
