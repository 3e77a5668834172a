#include <algorithm>
#include <set>

#include "glassforge/commands/sheet_input.hpp"
#include "glassforge/commands/study/study_input.hpp"
#include "glassforge/lab/study/study_file.hpp"
#include "glassforge/lab/study/study_settings.hpp"
#include "glassforge/md/potentials/potential_library.hpp"

namespace glassforge::commands {
namespace {

/// The fewest that show how an alloy's samples scatter.
constexpr std::size_t kSamplesPerAlloy = 3;

/// Options, and the keys of the study file that they set.
constexpr std::pair<std::string_view, std::string_view> kStudyInitSettings[] = {
    {"atoms", "atoms"},
    {"cooling-rate", "cooling_rate_K_per_s"},
    {"temperature", "temperature_K"},
    {"strain-rate", "strain_rate_per_s"}};

const lab::StudySetting& study_setting(std::string_view key) {
  return *std::find_if(lab::kStudySettings.begin(), lab::kStudySettings.end(),
                       [&](const lab::StudySetting& setting) { return setting.key == key; });
}

void compare_alloys(lab::Study& study, std::vector<Composition> alloys) {
  study.formulas = std::move(alloys);
  study.at_percent.clear();
  study.balance.reset();
  study.batches = {kSamplesPerAlloy * study.formulas.size()};
  // Drawn for each sample, temperature and cooling rate would hide what the alloy does.
  for (const lab::StudySetting& setting : lab::kStudySettings) {
    if (auto& range = study.*setting.member) range->low = range->high;
  }
}

std::string offer_potentials(const lab::Study& study) {
  std::set<std::string> symbols;
  for (const Element element : lab::described_elements(study)) symbols.emplace(element.symbol());
  return fmt::format("The potential is {}, and the choice changes the physics. {}", study.potential,
                     md::describe_fitting_potentials(std::vector(symbols.begin(), symbols.end())));
}

Result run_study_init(const Arguments& arguments, const Context& context) {
  const Path file = arguments.path("file");
  Result result;
  lab::Study study = lab::preset_study(arguments.text("preset"));
  study.seed = context.seed;
  if (arguments.has("formulas")) {
    compare_alloys(study,
                   read_formula_table(read_sheet(arguments.value("formulas")), result.notes));
    if (!arguments.has("potential")) result.notes.push_back(offer_potentials(study));
  }
  if (arguments.has("potential")) {
    const std::string& name = arguments.text("potential");
    md::potential_symbols(name);  // Refuses what is neither a name nor a potential's file.
    study.potential = md::find_named_potential(name) != nullptr
                          ? name
                          : std::filesystem::absolute(name).lexically_normal().string();
  }
  if (arguments.has("samples")) {
    study.batches = {arguments.integer("samples") *
                     std::max<std::size_t>(study.formulas.size(), 1)};
  }
  if (study.samples() > lab::kMostStudySamples) {
    refuse("a study has at most {} samples; lower --samples, or list fewer alloys",
           lab::kMostStudySamples);
  }
  if (arguments.has("atoms")) study.Lx_A = study.Ly_A = study.Lz_A = std::nullopt;
  for (const auto& [option, key] : kStudyInitSettings) {
    if (const auto value = arguments.optional_number(option)) {
      study.*study_setting(key).member = lab::Range{*value};
    }
  }
  write_file(file, lab::to_toml(study));

  result.tables.emplace_back().add_row(
      {{"file", file.string()}, {"samples", study.samples()}, {"potential", study.potential}});
  result.notes.push_back(fmt::format(
      "Edit it, then see its cost with `glassforge study run {} --dry-run`.", file.string()));
  return result;
}

std::vector<Option> study_init_options() {
  using enum Option::Kind;
  std::vector<Option> options = {
      {.name = "file",
       .kind = path,
       .help = "The study file to write",
       .fallback = "study.toml",
       .new_file = true,
       .positional = true},
      {.name = "preset",
       .help = "small takes about two minutes; paper has the plasticity paper's ranges, and needs "
               "a cluster",
       .fallback = "small",
       .choices = {"small", "paper"}},
      {.name = "formulas",
       .kind = table,
       .help = "A table of alloys, such as design's, to compare under equal conditions"},
      {.name = "samples",
       .kind = integer,
       .help = "How many; with --formulas, of each alloy (default: 3 of each, or the preset's)",
       .minimum = 1,
       .maximum = lab::kMostStudySamples},
      {.name = "potential",
       .kind = path,
       .help = "An eam/alloy or eam/fs file, or a name (default: the preset's)"}};
  for (const auto& [option, key] : kStudyInitSettings) {
    options.push_back({.name = std::string(option),
                       .kind = option == "atoms" ? integer : number,
                       .help = fmt::format("Sets {} for all samples", key),
                       .minimum = study_setting(key).minimum,
                       .maximum = study_setting(key).maximum});
  }
  return options;
}

}  // namespace

Command study_init_command() {
  return {.name = "study init",
          .summary = "Write a commented study file to edit",
          .example = "glassforge study init study.toml --formulas designs.csv --atoms 4000",
          .options = study_init_options(),
          .run = run_study_init};
}

}  // namespace glassforge::commands
