#include "glassforge/commands/study/study_input.hpp"
#include "glassforge/lab/study/study_file.hpp"

namespace glassforge::commands {
namespace {

Result run_study_init(const Arguments& arguments, const Context& context) {
  const Path file = arguments.path("file");
  Result result;
  lab::Study study = lab::preset_study(arguments.text("preset"));
  study.seed = context.seed;
  if (arguments.has("formulas")) {
    study.formulas = read_formula_table(arguments.path("formulas"), result.notes);
    study.at_percent.clear();
    study.balance.reset();
    study.batches = {study.formulas.size()};
  }
  write_file(file, lab::to_toml(study));

  result.tables.emplace_back().add_row(
      {{"file", file.string()}, {"samples", study.samples()}, {"potential", study.potential}});
  result.notes.push_back(fmt::format(
      "Edit it, then see its cost with `glassforge study run {} --dry-run`.", file.string()));
  return result;
}

}  // namespace

Command study_init_command() {
  using enum Option::Kind;
  return {.name = "study init",
          .summary = "Write a commented study file to edit",
          .example = "glassforge study init study.toml --preset paper",
          .options = {{.name = "file",
                       .kind = path,
                       .help = "The study file to write",
                       .fallback = "study.toml",
                       .new_file = true,
                       .positional = true},
                      {.name = "preset",
                       .help = "small takes about two minutes; paper has the plasticity paper's "
                               "ranges, and needs a cluster",
                       .fallback = "small",
                       .choices = {"small", "paper"}},
                      {.name = "formulas",
                       .kind = path,
                       .help = "A table of alloys to study instead of Cu-Zr, such as design's"}},
          .run = run_study_init};
}

}  // namespace glassforge::commands
