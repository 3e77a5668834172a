#include "glassforge/commands/study/study_input.hpp"

#include <map>

#include "glassforge/alloy/data/measurement_reader.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {

Option study_folder_option() {
  return {.name = "folder",
          .kind = Option::Kind::path,
          .help = "The --output folder of `study run`",
          .positional = true,
          .required = true};
}

std::vector<Composition> read_formula_table(const Sheet& sheet, std::vector<std::string>& notes) {
  notes.insert(notes.end(), sheet.notes().begin(), sheet.notes().end());
  return alloy::read_formulas(sheet, Basis::atomic);
}

Table samples_for_people(Table samples) {
  const std::map<std::string, std::string> headings = {{"sample", "sample"},
                                                       {"formula", "formula"},
                                                       {"status", "status"},
                                                       {"atoms", "atoms"},
                                                       {"temperature_K", "T_K"},
                                                       {"cooling_rate_K_per_s", "K_per_s"},
                                                       {"youngs_modulus_GPa", "E_GPa"},
                                                       {"uts_GPa", "uts_GPa"},
                                                       {"flow_stress_GPa", "flow_GPa"}};
  for (Column& column : samples.columns) {
    const auto found = headings.find(column.name);
    column.detail = found == headings.end();
    column.digits = 3;
    if (!column.detail) column.heading = found->second;
  }
  return samples;
}

std::vector<std::string> describe_outcomes(const Table& samples) {
  constexpr std::size_t kMostListed = 10;
  const std::vector<std::string>& statuses = samples.at("status").texts;
  std::map<std::string, std::size_t> counts;
  std::vector<std::string> lines(1);
  for (std::size_t row = 0; row < statuses.size(); ++row) {
    if (++counts[statuses[row]] > kMostListed || statuses[row] != "failed") continue;
    lines.push_back(fmt::format("Sample {} failed: {}", row + 1, samples.at("note").texts[row]));
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) parts.push_back(fmt::format("{} {}", count, status));
  lines.front() = fmt::format("Samples: {}.", join(parts));
  return lines;
}

}  // namespace glassforge::commands
