#include <algorithm>

#include "glassforge/alloy/data/pooling.hpp"
#include "glassforge/alloy/ensemble/default_model.hpp"
#include "glassforge/alloy/paper/paper_model.hpp"
#include "glassforge/commands/alloy/paper_options.hpp"
#include "glassforge/commands/alloy/training_input.hpp"

namespace glassforge::commands {
namespace {

Table learnt_table(const alloy::Model& model, const alloy::Measurements& rows,
                   const alloy::Measurements& own, std::vector<std::string>& notes) {
  Table table{"training"};
  const auto add = [&](std::string_view name, bool learnt, std::string_view need, const auto& has) {
    const auto count = std::count_if(rows.begin(), rows.end(), has);
    if (learnt) {
      table.add_row({{"property", name},
                     {"rows", count},
                     {"own_rows", std::count_if(own.begin(), own.end(), has)}});
    } else if (count > 0) {
      notes.push_back(
          fmt::format("{} was not learnt from its {} rows: it needs {}.", name, count, need));
    }
  };
  const alloy::Request abilities = model.abilities();
  for (const alloy::Property property : alloy::kProperties) {
    add(info(property).column, abilities.has(property), "5",
        [&](const alloy::Measurement& row) { return row.has(property); });
  }
  add("glass", abilities.glass, "5 glasses and 5 failures",
      [](const alloy::Measurement& row) { return row.glass.has_value(); });
  return table;
}

Result run_train(const Arguments& arguments, const Context& context) {
  const Path output = arguments.path("output");
  if (output == "default" || output == "paper") {
    refuse("--output {0} would be taken for the bundled model; use {0}.model", output.string());
  }
  const std::optional<alloy::PaperOptions> paper = read_paper_options(arguments);
  Result result;
  const TrainingRows given = read_training_rows(arguments, context, result.notes);
  const alloy::Measurements rows = pool(given.own, given.published);

  std::shared_ptr<const alloy::Model> model;
  if (paper) {
    const alloy::PaperTraining training = train_paper_model(rows, *paper, context);
    model = training.model;
    result.tables.push_back(paper_training_table(training.records));
    if (arguments.wants_report()) result.charts = paper_training_charts(training.records);
  } else {
    model = train_default_model(rows, context,
                                {.own_rows = given.published.empty() ? 0 : given.own.size()});
    result.tables.push_back(learnt_table(*model, rows, given.own, result.notes));
  }
  write_file(output, serialize_model(*model));
  result.notes.push_back(
      fmt::format("Saved {0}. Use it with --model {0}; `glassforge evaluate` measures its errors.",
                  output.string()));
  return result;
}

}  // namespace

Command train_command() {
  std::vector<Option> options = training_options();
  options.push_back({.name = "output",
                     .kind = Option::Kind::path,
                     .help = "The model file to write",
                     .new_file = true,
                     .required = true});
  return {.name = "train",
          .summary = "Fit a model to your measurements, alone or with the public ones",
          .example = "glassforge train measurements.csv --with-public --output my.model",
          .options = with_method_options(std::move(options)),
          .run = run_train};
}

}  // namespace glassforge::commands
