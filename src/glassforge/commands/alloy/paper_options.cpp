#include "glassforge/commands/alloy/paper_options.hpp"

#include <algorithm>

namespace glassforge::commands {
namespace {

report::Chart paper_parity_chart(const alloy::PaperRecord& record) {
  const alloy::PropertyInfo& property = info(record.property);
  report::Chart chart{.title = fmt::format("{}: the paper's network", property.label),
                      .x_title = fmt::format("Measured ({})", property.unit),
                      .y_title = fmt::format("Predicted ({})", property.unit),
                      .equal_axes = true};
  for (const auto& [name, rows] :
       {std::pair{"training rows", &record.training}, {"stopping rows", &record.stopping}}) {
    report::Series points{.name = name, .x = rows->measured, .y = rows->predicted};
    for (const Composition& alloy : rows->alloys) points.labels.push_back(alloy.formula());
    chart.series.push_back(std::move(points));
  }
  const auto& measured = record.training.measured;
  const auto [low, high] = std::minmax_element(measured.begin(), measured.end());
  chart.series.push_back({.name = "exact",
                          .style = report::Series::Style::guide,
                          .x = {*low, *high},
                          .y = {*low, *high}});
  return chart;
}

report::Chart paper_loss_chart(const alloy::PaperRecord& record) {
  report::Series training{.name = "training rows", .style = report::Series::Style::line};
  report::Series stopping{.name = "stopping rows", .style = report::Series::Style::line};
  for (const learn::LossPoint& point : record.history.losses) {
    training.x.push_back(point.cycle);
    training.y.push_back(point.training);
    stopping.y.push_back(point.validation);
  }
  stopping.x = training.x;
  return {.title = fmt::format("{}: loss in training", info(record.property).label),
          .caption = fmt::format("The weights of cycle {} were kept.", record.history.best_cycle),
          .x_title = "Training (cycles)",
          .y_title = "Mean squared error (scaled to 0–1)",
          .log_y = true,
          .series = {training, stopping}};
}

}  // namespace

std::vector<Option> with_method_options(std::vector<Option> options) {
  const alloy::PaperOptions usual;
  options.push_back({.name = "method",
                     .help = "Our model, or the design paper's networks for E and yield strength",
                     .fallback = "default",
                     .choices = {"default", "paper"}});
  options.push_back({.name = "hidden",
                     .kind = Option::Kind::integer,
                     .help = "With --method paper: neurons in each hidden layer (default: 80,10)",
                     .count = Option::Count::list,
                     .minimum = 1,
                     .maximum = 2000});
  options.push_back({.name = "learning-rate",
                     .kind = Option::Kind::number,
                     .help = "With --method paper: the rate of backpropagation",
                     .fallback = fmt::to_string(usual.learning_rate),
                     .positive = true,
                     .maximum = 100});
  options.push_back({.name = "cycles",
                     .kind = Option::Kind::integer,
                     .help = "With --method paper: the most passes through the training rows",
                     .fallback = fmt::to_string(usual.most_cycles),
                     .minimum = 1,
                     .maximum = 1e7});
  return options;
}

std::optional<alloy::PaperOptions> read_paper_options(const Arguments& arguments) {
  if (arguments.text("method") != "paper") {
    for (const char* name : {"hidden", "learning-rate", "cycles"}) {
      if (arguments.given(name))
        refuse("--{} belongs to the paper's networks; add --method paper", name);
    }
    return {};
  }
  alloy::PaperOptions options{.learning_rate = arguments.number("learning-rate"),
                              .most_cycles = static_cast<int>(arguments.integer("cycles"))};
  if (arguments.given("hidden")) {
    const std::vector<double> sizes = arguments.numbers("hidden");
    if (sizes.size() > 10) refuse("--hidden: {} layers are too many; give up to 10", sizes.size());
    options.hidden.assign(sizes.begin(), sizes.end());
  }
  return options;
}

Table paper_training_table(std::span<const alloy::PaperRecord> records) {
  Table table{"networks"};
  for (const alloy::PaperRecord& record : records) {
    table.add_row({{"property", info(record.property).column},
                   {"training_rows", record.training.alloys.size()},
                   {"stopping_rows", record.stopping.alloys.size()},
                   {"best_cycle", record.history.best_cycle},
                   {"mre_training_percent", record.training.mre_percent()},
                   {"mre_stopping_percent", record.stopping.mre_percent()}});
  }
  return table;
}

std::vector<report::Chart> paper_training_charts(std::span<const alloy::PaperRecord> records) {
  std::vector<report::Chart> charts;
  for (const alloy::PaperRecord& record : records) {
    charts.push_back(paper_parity_chart(record));
    charts.push_back(paper_loss_chart(record));
  }
  return charts;
}

}  // namespace glassforge::commands
