#include <algorithm>

#include "glassforge/alloy/screen.hpp"
#include "glassforge/commands/alloy/alloy_input.hpp"
#include "glassforge/commands/alloy/model_input.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {
namespace {

using alloy::ScreenResult;
using alloy::ScreenSums;

alloy::SampleSpace read_sample_space(const Arguments& arguments) {
  const auto [fewest, most] = read_component_counts(arguments);
  return {
      arguments.given("elements") ? read_elements(arguments, "elements") : alloy::paper_elements(),
      fewest, most, arguments.number("step")};
}

void add_mean_row(Table& table, std::vector<Cell> cells, const ScreenSums& sums,
                  const alloy::Request& request) {
  cells.emplace_back("alloys", sums.alloys);
  for (const alloy::Quantity quantity : request.list()) {
    cells.emplace_back(std::string(info(quantity).column), sums.mean(index(quantity)));
  }
  if (request.glass) cells.emplace_back("p_glass", sums.mean(alloy::kQuantityCount));
  table.add_row(cells);
}

/// The means by base element and number of components, by each alone, and what each explains.
std::vector<Table> mean_tables(const ScreenResult& screened, const alloy::Request& request) {
  Table means{"means"};
  std::map<Element, ScreenSums> by_base;
  std::map<std::size_t, ScreenSums> by_count;
  for (const auto& [key, sums] : screened.groups) {
    add_mean_row(means, {{"base_element", key.first.symbol()}, {"components", key.second}}, sums,
                 request);
    by_base[key.first] += sums;
    by_count[key.second] += sums;
  }
  Table bases{"bases"};
  std::vector<ScreenSums> base_groups;
  for (const auto& [base, sums] : by_base) {
    add_mean_row(bases, {{"base_element", base.symbol()}}, sums, request);
    base_groups.push_back(sums);
  }
  Table counts{"components"};
  std::vector<ScreenSums> count_groups;
  for (const auto& [count, sums] : by_count) {
    add_mean_row(counts, {{"components", count}}, sums, request);
    count_groups.push_back(sums);
  }
  Table variance{"variance"};
  for (const alloy::Quantity quantity : request.list()) {
    variance.add_row({{"property", info(quantity).column},
                      {"by_base_percent", 100 * variance_between(base_groups, quantity)},
                      {"by_components_percent", 100 * variance_between(count_groups, quantity)}});
  }
  return {means, bases, counts, variance};
}

/// A model that cannot judge glass formation borrows the default model's verdict.
Table best_table(const ScreenResult& screened, bool glasses_only, const alloy::Model& model,
                 alloy::Request request) {
  std::vector<Composition> alloys;
  Table table{glasses_only ? "glasses" : "best"};
  table.add_integers("components");
  table.add_texts("highest");
  for (const auto& [ranking, best] : screened.best) {
    if (ranking.glasses_only != glasses_only) continue;
    for (const alloy::ScreenedAlloy& entry : best) {
      alloys.push_back(entry.alloy);
      table.add_row(
          {{"components", ranking.components}, {"highest", info(ranking.quantity).short_name}});
    }
  }
  std::vector<alloy::Prediction> predictions = model.predict(alloys, request);
  if (!request.glass) {
    const auto verdicts = alloy::load_model()->predict(alloys, alloy::Request({}, true));
    for (std::size_t row = 0; row < alloys.size(); ++row) {
      predictions[row].p_glass = verdicts[row].p_glass;
      predictions[row].p_bulk = verdicts[row].p_bulk;
    }
    request.glass = true;
  }
  Table predicted = prediction_table(alloys, predictions, request);
  predicted.name = table.name;
  predicted.columns.insert(predicted.columns.begin() + 1, table.columns.begin(),
                           table.columns.end());
  return predicted;
}

report::Chart means_chart(const Table& means, const std::string& column, const std::string& title) {
  report::Chart chart{.title = "Mean by base element: " + title,
                      .caption = "Base elements are in order of atomic number.",
                      .x_title = "Base element",
                      .y_title = title};
  std::map<double, report::Series> by_count;
  for (std::size_t row = 0; row < means.rows(); ++row) {
    const double count = means.at("components").numbers[row];
    report::Series& series = by_count[count];
    series.name = fmt::format("{} components", count);
    series.categories.push_back(means.at("base_element").texts[row]);
    series.y.push_back(means.at(column).numbers[row]);
  }
  for (auto& [count, series] : by_count) chart.series.push_back(std::move(series));
  return chart;
}

std::vector<std::string> screen_notes(const Arguments& arguments, const ScreenResult& screened,
                                      std::uint64_t alloys, bool judges_glass) {
  std::vector<std::string> notes;
  if (alloys < static_cast<std::uint64_t>(arguments.integer("count"))) {
    notes.push_back(fmt::format("The space holds only {} alloys, and all were screened.", alloys));
  }
  notes.push_back(fmt::format(
      "{:.0f}% of the {} alloys are outside the model's domain, and the best need not form a "
      "glass. `glassforge design` finds alloys worth melting.",
      100.0 * screened.outside_domain / alloys, alloys));
  notes.emplace_back(judges_glass
                         ? "--table glasses lists the best likely glasses inside the domain."
                         : "p_glass and p_bulk are the default model's.");
  return notes;
}

Result run_screen(const Arguments& arguments, const Context& context) {
  const auto model = read_model(arguments);
  const alloy::AlloySample sample(read_sample_space(arguments), arguments.integer("count"),
                                  context.seed);
  alloy::ScreenOptions options{.request = read_request(arguments, *model),
                               .best = static_cast<std::size_t>(arguments.integer("top"))};
  std::optional<OutputFile> output;
  if (arguments.has("output")) {
    output.emplace(arguments.path("output"));
    options.every_alloy = [&](std::string_view csv) { output->write(csv); };
  }
  const ScreenResult screened = screen(*model, sample, options, context);
  if (output) output->commit();

  const alloy::Request& request = options.request;
  Result result{.tables = mean_tables(screened, request),
                .notes = screen_notes(arguments, screened, sample.size(), request.glass)};
  result.tables.push_back(best_table(screened, false, *model, request));
  if (request.glass) result.tables.push_back(best_table(screened, true, *model, request));
  if (!arguments.wants_report()) return result;
  for (const alloy::Quantity quantity : request.list()) {
    result.charts.push_back(means_chart(result.tables[0], std::string(info(quantity).column),
                                        axis_title(info(quantity))));
  }
  if (request.glass)
    result.charts.push_back(means_chart(result.tables[0], "p_glass", "Chance of glass (0–1)"));
  return result;
}

}  // namespace

Command screen_command() {
  using enum Option::Kind;
  Option properties = properties_option();
  properties.help = "What to average and rank";
  properties.fallback = "E,yield";
  return {.name = "screen",
          .summary = "Predict random alloys; average them by base element and list the best",
          .example = "glassforge screen --count 50000 --model paper",
          .options = {{.name = "count",
                       .kind = integer,
                       .help = "How many different alloys to draw",
                       .fallback = "50000",
                       .minimum = 1,
                       .maximum = 1e12},
                      {.name = "elements",
                       .help = "The elements to draw from (default: 32, after the design paper)",
                       .count = Option::Count::list},
                      components_option(),
                      {.name = "step",
                       .kind = number,
                       .help = "Shares are multiples of this, in at%",
                       .fallback = "10",
                       .minimum = 0.1,
                       .maximum = 50},
                      {.name = "top",
                       .kind = integer,
                       .help = "How many of the best to list for each number of components",
                       .fallback = "3",
                       .minimum = 1,
                       .maximum = 1000},
                      properties,
                      model_option(),
                      {.name = "output",
                       .kind = path,
                       .help = "Also write every alloy to this CSV file",
                       .new_file = true}},
          .tables = {"means", "best", "variance", "glasses", "bases", "components"},
          .terminal_tables = 3,
          .run = run_screen};
}

}  // namespace glassforge::commands
