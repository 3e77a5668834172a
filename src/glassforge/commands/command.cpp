#include "glassforge/commands/command.hpp"

#include <algorithm>
#include <list>
#include <map>

#include "glassforge/commands/report_record.hpp"
#include "glassforge/core/file_claim.hpp"
#include "glassforge/report/page.hpp"

namespace glassforge::commands {
namespace {

std::vector<Table> chosen_tables(const Command& command, const Arguments& arguments,
                                 std::vector<Table> tables) {
  if (command.tables.empty()) return tables;
  std::vector<std::string> names = {arguments.text("table")};
  if (!arguments.given("table")) {
    names.assign(command.tables.begin(), command.tables.begin() + command.terminal_tables);
  }
  std::vector<Table> chosen;
  for (const std::string& name : names) {
    const auto found = std::find_if(tables.begin(), tables.end(),
                                    [&](const Table& table) { return table.name == name; });
    if (found != tables.end()) chosen.push_back(std::move(*found));
  }
  if (chosen.empty() && arguments.given("table")) {
    refuse("--table {}: this run has no such table", names.front());
  }
  // A run of another kind, such as a dry run, has tables of its own.
  return chosen.empty() ? tables : chosen;
}

// Otherwise one result would silently replace another.
void require_distinct_paths(const std::vector<Option>& options, const Arguments& arguments) {
  std::map<Path, std::string> users;
  for (const Option& option : options) {
    if (option.kind != Option::Kind::path || !arguments.given(option.name)) continue;
    const Path path = arguments.path(option.name);
    const auto [user, is_new] =
        users.emplace(std::filesystem::absolute(path).lexically_normal(), option.name);
    if (!is_new) {
      refuse("{}: is given as both {} and {}; use two names", path.string(), user->second,
             option.name);
    }
  }
}

}  // namespace

std::vector<Option> all_options(const Command& command) {
  using enum Option::Kind;
  std::vector<Option> options = command.options;
  if (!command.tables.empty()) {
    options.push_back({.name = "table",
                       .help = "Which table to give",
                       .fallback = command.tables.front(),
                       .choices = command.tables});
  }
  options.push_back(
      {.name = "report", .kind = path, .help = "Also write this HTML page", .new_file = true});
  options.push_back({.name = "overwrite", .kind = flag, .help = "Replace earlier results"});
  options.push_back({.name = "threads",
                     .kind = integer,
                     .help = "Threads to use (default: the cores that this process may use)",
                     .minimum = 1,
                     .maximum = 4096});
  options.push_back({.name = "seed",
                     .kind = integer,
                     .help = "Seed of all random choices",
                     .fallback = std::to_string(kDefaultSeed),
                     .minimum = 0});
  return options;
}

void write_report(const Path& path, const Command& command, const Arguments& arguments,
                  const Result& result) {
  write_file(path, report::to_html({.title = "glassforge " + command.name,
                                    .summary = command.summary,
                                    .record = report_record(command, arguments),
                                    .notes = result.notes,
                                    .charts = result.charts,
                                    .tables = result.tables}));
}

Result execute(const Command& command, Values values, Monitor& monitor) {
  const std::vector<Option> options = all_options(command);
  const Arguments arguments(options, std::move(values));
  const Context context{.threads = arguments.given("threads")
                                       ? static_cast<int>(arguments.integer("threads"))
                                       : available_cores(),
                        .seed = static_cast<std::uint64_t>(arguments.integer("seed")),
                        .monitor = &monitor};
  require_distinct_paths(options, arguments);
  std::list<FileClaim> claims;
  for (const Option& option : options) {
    if (!option.new_file || !arguments.has(option.name)) continue;
    claims.emplace_back(arguments.path(option.name), arguments.overwrite());
  }

  Result result = command.run(arguments, context);
  if (arguments.wants_report()) write_report(arguments.path("report"), command, arguments, result);
  result.tables = chosen_tables(command, arguments, std::move(result.tables));
  return result;
}

}  // namespace glassforge::commands
