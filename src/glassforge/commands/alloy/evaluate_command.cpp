#include <algorithm>
#include <cmath>

#include "glassforge/alloy/data/pooling.hpp"
#include "glassforge/alloy/ensemble/default_model.hpp"
#include "glassforge/alloy/evaluation.hpp"
#include "glassforge/alloy/paper/paper_model.hpp"
#include "glassforge/commands/alloy/paper_options.hpp"
#include "glassforge/commands/alloy/training_input.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::commands {
namespace {

report::Series equality_guide(double from, double to) {
  return {.name = "Equal", .style = report::Series::Style::guide, .x = {from, to}, .y = {from, to}};
}

report::Chart held_out_parity(const alloy::PropertyOutcomes& outcomes,
                              const alloy::Measurements& rows) {
  report::Series points{.name = "Held out", .x = outcomes.measured};
  for (std::size_t i = 0; i < outcomes.rows.size(); ++i) {
    points.y.push_back(outcomes.estimates[i].value);
    points.labels.push_back(rows[outcomes.rows[i]].composition.formula());
  }
  const auto [least, most] = std::minmax_element(points.x.begin(), points.x.end());
  const alloy::PropertyInfo& property = info(outcomes.property);
  const bool logarithmic = outcomes.property == alloy::Property::Dmax;
  return {.title = std::string(property.label),
          .x_title = fmt::format("Measured ({})", property.unit),
          .y_title = fmt::format("Predicted ({})", property.unit),
          .log_x = logarithmic,
          .log_y = logarithmic,
          .equal_axes = true,
          .small = true,
          .series = {points, equality_guide(*least, *most)}};
}

report::Chart interval_calibration(std::span<const alloy::PropertyOutcomes> outcomes) {
  report::Chart chart{.title = "Calibration of the intervals",
                      .caption =
                          "How many held-out values fall in the central interval of each "
                          "level. Only the 90% level is calibrated; the others follow from it.",
                      .x_title = "Stated (%)",
                      .y_title = "Covered (%)",
                      .equal_axes = true,
                      .series = {equality_guide(0, 100)}};
  for (const alloy::PropertyOutcomes& one : outcomes) {
    report::Series line{.name = std::string(info(one.property).short_name),
                        .style = report::Series::Style::line,
                        .x = {10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99}};
    for (const double level : line.x) {
      double covered = 0;
      for (std::size_t i = 0; i < one.rows.size(); ++i) {
        covered +=
            std::abs(one.estimates[i].probability_below(one.measured[i]) - 0.5) <= level / 200;
      }
      line.y.push_back(100 * covered / one.rows.size());
    }
    chart.series.push_back(std::move(line));
  }
  return chart;
}

report::Chart chance_calibration(std::span<const alloy::ChanceOutcomes> outcomes) {
  report::Chart chart{.title = "Calibration of glass formation",
                      .x_title = "Predicted probability",
                      .y_title = "Observed frequency",
                      .equal_axes = true,
                      .series = {equality_guide(0, 1)}};
  for (const alloy::ChanceOutcomes& one : outcomes) {
    const Table bins = reliability_table(one);
    chart.series.push_back({.name = std::string(one.name),
                            .style = report::Series::Style::line,
                            .x = bins.at("predicted").numbers,
                            .y = bins.at("observed").numbers});
  }
  return chart;
}

// Each alloy's prediction beside what was measured.
Table held_out_table(const alloy::Measurements& rows, std::span<const int> folds,
                     std::span<const alloy::Prediction> predictions,
                     const alloy::Request& request) {
  std::vector<Composition> alloys;
  for (const alloy::Measurement& row : rows) alloys.push_back(row.composition);
  Table table = prediction_table(alloys, predictions, request);
  table.add_integers("fold", {folds.begin(), folds.end()});
  for (Column& column : to_table(rows).columns) {
    const auto property = alloy::find_property(column.name);
    if (property ? !request.has(*property) : column.name != "glass") continue;
    column.name += "_measured";
    table.columns.push_back(std::move(column));
  }
  return table;
}

// The paper reports the error on the rows that stopped training.
void add_stopping_errors(Table& errors, std::span<const alloy::PropertyOutcomes> outcomes,
                         std::span<const alloy::PaperRecord> records) {
  Column& column = errors.add_numbers("mre_stopping_percent");
  column.digits = 3;
  for (const alloy::PropertyOutcomes& one : outcomes) {
    std::vector<double> values;
    for (const alloy::PaperRecord& record : records) {
      if (record.property == one.property) values.push_back(record.stopping.mre_percent());
    }
    column.numbers.push_back(learn::mean(values));
  }
}

struct HeldOutRun {
  std::vector<int> folds;
  std::vector<alloy::Prediction> predictions;
  std::vector<alloy::PaperRecord> records;
  std::size_t first_fold_records = 0;
};

HeldOutRun run_folds(const TrainingRows& rows, const Arguments& arguments, const Context& context) {
  const std::optional<alloy::PaperOptions> paper = read_paper_options(arguments);
  const std::string& split = arguments.text("split");
  const alloy::SplitBy by = split == "random"   ? alloy::SplitBy::random
                            : split == "system" ? alloy::SplitBy::system
                                                : alloy::SplitBy::base;
  HeldOutRun run{
      make_folds(rows.own, by, static_cast<int>(arguments.integer("folds")), context.seed)};
  const int count = *std::max_element(run.folds.begin(), run.folds.end()) + 1;

  const auto train = [&](const alloy::Measurements& own, int fold) {
    // What is held out must leave the public rows too.
    const alloy::Measurements pooled =
        pool(own, without_fold(rows.published, by, rows.own, run.folds, fold));
    if (paper) {
      const alloy::PaperTraining training = train_paper_model(pooled, *paper, context);
      run.records.insert(run.records.end(), training.records.begin(), training.records.end());
      if (fold == 0) run.first_fold_records = run.records.size();
      return training.model;
    }
    const auto progress = [&](double done) {
      context.monitor->progress("training on each fold", (fold + done) / count);
    };
    return train_default_model(pooled, context,
                               {rows.published.empty() ? 0 : own.size(), progress});
  };
  run.predictions = alloy::cross_validate(rows.own, run.folds, train);
  return run;
}

Result run_evaluate(const Arguments& arguments, const Context& context) {
  Result result;
  TrainingRows given = read_training_rows(arguments, context, result.notes);
  if (given.own.empty()) std::swap(given.own, given.published);
  const alloy::Measurements& rows = given.own;
  const HeldOutRun run = run_folds(given, arguments, context);
  const auto properties = property_outcomes(rows, run.predictions);
  const auto chances = chance_outcomes(rows, run.predictions);

  Table errors = error_table(properties);
  if (!run.records.empty()) add_stopping_errors(errors, properties, run.records);
  if (!properties.empty()) result.tables.push_back(std::move(errors));
  if (!chances.empty()) result.tables.push_back(chance_table(chances));
  if (!properties.empty()) result.tables.push_back(domain_table(properties, run.predictions));
  if (arguments.text("table") == "predictions") {
    alloy::Request request({}, !chances.empty());
    for (const alloy::PropertyOutcomes& one : properties) request.add(as_quantity(one.property));
    result.tables.push_back(held_out_table(rows, run.folds, run.predictions, request));
  }
  if (result.tables.empty()) {
    refuse("no fold's model could predict its held-out rows; add rows, or use --split random");
  }
  result.notes.push_back(
      fmt::format("{} alloys in {} folds, split by {}. Width is the median of the 90% intervals.",
                  rows.size(), *std::max_element(run.folds.begin(), run.folds.end()) + 1,
                  arguments.text("split") == "random" ? "composition" : arguments.text("split")));

  if (!arguments.wants_report()) return result;
  for (const auto& one : properties) result.charts.push_back(held_out_parity(one, rows));
  if (!properties.empty()) result.charts.push_back(interval_calibration(properties));
  if (!chances.empty()) result.charts.push_back(chance_calibration(chances));
  for (auto& chart : paper_training_charts(std::span(run.records).first(run.first_fold_records))) {
    chart.title += " (first fold)";
    result.charts.push_back(std::move(chart));
  }
  return result;
}

}  // namespace

Command evaluate_command() {
  std::vector<Option> options = training_options();
  options.push_back(
      {.name = "split",
       .help = "Hold out compositions, whole sets of elements, or whole base elements",
       .fallback = "random",
       .choices = {"random", "system", "base"}});
  options.push_back({.name = "folds",
                     .kind = Option::Kind::integer,
                     .help = "How many parts are held out in turn",
                     .fallback = "5",
                     .minimum = 2,
                     .maximum = 1000});
  return {
      .name = "evaluate",
      .summary = "Measure a method's errors and the coverage of its intervals on held-out alloys",
      .example = "glassforge evaluate measurements.csv --split system",
      .options = with_method_options(std::move(options)),
      .tables = {"errors", "glass", "domains", "predictions"},
      .terminal_tables = 3,
      .run = run_evaluate};
}

}  // namespace glassforge::commands
