#include <algorithm>

#include "glassforge/commands/simulation/simulation_input.hpp"
#include "glassforge/commands/structure_input.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/lab/melt.hpp"
#include "glassforge/lab/plasticity.hpp"
#include "glassforge/md/calculator.hpp"

namespace glassforge::commands {
namespace {

/// Options, and the columns of a study that they stand for.
constexpr std::pair<const char*, const char*> kPlasticityInputs[] = {
    {"temperature", "temperature_K"},
    {"youngs-modulus", "youngs_modulus_GPa"},
    {"poisson-ratio", "poisson_ratio"}};

lab::GlassFeatures read_glass(const Arguments& arguments, const learn::RegressionModel& model) {
  lab::GlassFeatures glass;
  if (arguments.has("cu") && arguments.has("formula")) refuse("give --cu or --formula, not both");
  if (const auto copper = arguments.optional_number("cu")) {
    glass.composition = {{parse_element("Cu"), *copper}, {parse_element("Zr"), 100 - *copper}};
  } else if (arguments.has("formula")) {
    glass.composition = parse_formula(arguments.text("formula"));
  }
  for (const auto& [option, column] : kPlasticityInputs) {
    if (arguments.has(option)) glass.values[column] = arguments.number(option);
  }
  constexpr std::array<std::string_view, 5> kTestSettings = {"strain_rate_per_s", "elastic_strain",
                                                             "settle_time_ps", "timestep_fs",
                                                             "coordination_cutoff_A"};
  for (const std::string& text : arguments.texts("value")) {
    const std::vector<std::string_view> sides = split(text, '=');
    const std::optional<double> number = parse_number(sides.back());
    if (sides.size() != 2 || !number) refuse("--value {}: write COLUMN=NUMBER", excerpt(text));
    const std::string column(sides.front());
    if (!model.column_ranges.contains(column) &&
        std::count(kTestSettings.begin(), kTestSettings.end(), column) == 0) {
      refuse("--value: the model's table has no column {}; its predictors are {}", excerpt(column),
             join(lab::predictors_of(model)));
    }
    if (!glass.values.emplace(column, *number).second) refuse("{} is given twice", column);
  }
  return glass;
}

void require_predictors(const learn::RegressionModel& model, const lab::GlassFeatures& glass) {
  std::vector<std::string> missing;
  for (const std::string& column : lab::predictors_of(model)) {
    if (glass.find(column)) continue;
    std::string way = column.ends_with("_at_percent") ? "--cu or --formula"
                                                      : fmt::format("--value {}=NUMBER", column);
    for (const auto& [option, name] : kPlasticityInputs) {
      if (column == name) way = fmt::format("--{}", option);
    }
    if (std::count(missing.begin(), missing.end(), way) == 0) missing.push_back(way);
  }
  if (!missing.empty()) refuse("the model also needs {}", join(missing));
}

/// Measures the sample. Returns how it differs from the study in ways that have no column.
std::vector<std::string> measure_sample(lab::GlassFeatures& glass,
                                        const learn::RegressionModel& model,
                                        const Arguments& arguments, const Context& context,
                                        std::vector<std::string>& notes) {
  for (const char* option : {"cu", "formula", "youngs-modulus", "poisson-ratio"}) {
    if (arguments.has(option))
      refuse("--{} is taken from the sample; leave one of them out", option);
  }
  const atoms::Frame sample = read_structure(arguments, notes);
  glass.composition = lab::composition_of(sample);
  if (!glass.find("temperature_K")) {
    const double own_K = sample.velocities.empty() ? 0 : std::round(md::temperature_K(sample));
    if (own_K < 1)
      refuse("the sample has no velocities to tell its temperature; give --temperature");
    glass.values["temperature_K"] = own_K;
    notes.push_back(
        fmt::format("The temperature, {} K, is that of the sample's velocities.", own_K));
  }
  const std::string studied = lab::study_text(model, "potential");
  const md::Potential potential = md::load_potential_for(
      sample, arguments.has("potential") ? arguments.text("potential") : studied, *context.monitor);
  if (!potential.caveat.empty()) notes.push_back(potential.caveat);

  const lab::ElasticTest test = lab::plan_elastic_test(model, glass, potential, context.seed);
  lab::measure_glass(glass, sample, test, potential, engine_options(arguments, context),
                     *context.monitor);
  notes.push_back(
      fmt::format("E and Poisson's ratio were measured along x with {}, at {:g}/s up "
                  "to a strain of {:g}.",
                  potential.name, test.pull.strain_rate_per_s, test.elastic_strain));

  std::vector<std::string> outside;
  const std::string checksum = lab::study_text(model, "potential_sha256");
  if (!checksum.empty() && checksum != potential.checksum) {
    outside.push_back(fmt::format("The study's potential is {}, not {}.", studied, potential.name));
  }
  const auto sizes = model.column_ranges.find("atoms");
  if (sizes != model.column_ranges.end() &&
      static_cast<double>(sample.size()) < sizes->second.first) {
    outside.push_back(
        fmt::format("The sample has {} atoms, and the study's have {} or more, so it "
                    "scatters more than the intervals say.",
                    sample.size(), sizes->second.first));
  }
  return outside;
}

std::string describe_origin(const learn::RegressionModel& model) {
  if (lab::study_text(model, "source") != "simulation") {
    return "The intervals are 90%. The model's table is not marked as simulated.";
  }
  std::vector<std::string> conditions;
  const auto add = [&](const char* column, std::string_view before, std::string_view unit) {
    const auto range = model.column_ranges.find(column);
    if (range == model.column_ranges.end()) return;
    const auto [low, high] = range->second;
    conditions.push_back(fmt::format("{} {:.2g}{}{}", before, low,
                                     low < high ? fmt::format(" to {:.2g}", high) : "", unit));
  };
  add("cooling_rate_K_per_s", "cooled at", " K/s");
  add("strain_rate_per_s", "pulled at", "/s");
  if (const std::string name = lab::study_text(model, "potential"); !name.empty()) {
    conditions.push_back("potential " + name);
  }
  return fmt::format(
      "These are figures of simulated glasses ({}), with 90% intervals. A glass made "
      "and tested in a laboratory differs.",
      join(conditions));
}

report::Chart interval_chart(const std::string& column, const learn::Interval& interval) {
  return {.title = column,
          .y_title = column,
          .small = true,
          .series = {{.name = "90% interval",
                      .categories = {"predicted"},
                      .y = {interval.value},
                      .y_low = {interval.low},
                      .y_high = {interval.high}}}};
}

Result run_plasticity(const Arguments& arguments, const Context& context) {
  constexpr std::size_t kLargestModelBytes = 16 << 20;
  const learn::RegressionModel model =
      arguments.has("model")
          ? learn::parse_regression_model(read_file(arguments.path("model"), kLargestModelBytes),
                                          arguments.text("model"))
          : lab::bundled_plasticity_model();
  Result result;
  lab::GlassFeatures glass = read_glass(arguments, model);
  std::vector<std::string> outside;
  if (arguments.has("structure")) {
    outside = measure_sample(glass, model, arguments, context, result.notes);
  } else if (arguments.has("potential")) {
    refuse("--potential is for measuring a sample; give the sample's file too");
  }
  require_predictors(model, glass);
  const lab::PlasticityPrediction prediction = lab::predict_plasticity(model, glass);
  outside.insert(outside.end(), prediction.outside.begin(), prediction.outside.end());

  std::vector<Cell> row;
  if (glass.composition) row.emplace_back("formula", glass.composition->formula());
  for (const std::string& column : lab::predictors_of(model))
    row.emplace_back(column, glass.find(column));
  for (std::size_t i = 0; i < model.responses.size(); ++i) {
    const std::string& column = model.responses[i].response;
    const learn::Interval& interval = prediction.responses[i];
    row.insert(row.end(), {{column, interval.value},
                           {column + "_low", interval.low},
                           {column + "_high", interval.high}});
    if (arguments.wants_report()) result.charts.push_back(interval_chart(column, interval));
  }
  row.emplace_back("domain", outside.empty() ? "inside" : "outside");
  row.emplace_back("source", lab::study_text(model, "source"));
  result.tables.emplace_back().add_row(row);
  for (Column& column : result.tables.front().columns) column.digits = 3;

  result.notes.push_back(describe_origin(model));
  for (const std::string& way : outside) result.notes.push_back("Outside the study: " + way);
  return result;
}

}  // namespace

Command plasticity_command() {
  using enum Option::Kind;
  Option sample = structure_option();
  sample.required = false;
  sample.help =
      "A glass whose E and Poisson's ratio are to be measured: LAMMPS data or dump, or XYZ";
  std::vector<Option> options = with_engine_options(
      {sample,
       types_option(),
       {.name = "cu",
        .kind = number,
        .help = "Cu in a Cu-Zr glass, in at%",
        .minimum = 0,
        .maximum = 100},
       {.name = "formula", .kind = formula, .help = "The composition, instead of --cu"},
       {.name = "temperature", .kind = number, .help = "In K", .positive = true, .maximum = 20000},
       {.name = "youngs-modulus",
        .kind = number,
        .help = "In GPa",
        .positive = true,
        .maximum = 1500},
       {.name = "poisson-ratio",
        .kind = number,
        .help = "Poisson's ratio",
        .minimum = -1,
        .maximum = 1},
       {.name = "value",
        .help = "Any other column of the study, as in cooling_rate_K_per_s=1e13",
        .count = Option::Count::list},
       {.name = "model",
        .kind = path,
        .help = "A model that `regress --output` saved (default: Cu-Zr)"}});
  for (Option& option : options) {
    if (option.name == "potential") option.help = "For measuring the sample (default: the study's)";
  }
  return {.name = "plasticity",
          .summary = "Predict a simulated glass's plastic properties from its elastic ones",
          .example =
              "glassforge plasticity --cu 50 --temperature 300 --youngs-modulus 45 "
              "--poisson-ratio 0.41",
          .options = std::move(options),
          .run = run_plasticity};
}

}  // namespace glassforge::commands
