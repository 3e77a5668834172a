// The page is a fixed shell and one block of JSON. Its script puts every text in as text, so no
// name from a user's file can become markup.

#include "glassforge/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "glassforge/core/table_output.hpp"

namespace glassforge::embedded {
std::string_view plotly_script();
std::string_view page_script();
std::string_view page_style();
}  // namespace glassforge::embedded

namespace glassforge::report {
namespace {

using Json = nlohmann::json;

// Beyond these a browser crawls.
constexpr std::size_t kMostPoints = 20000;
constexpr std::size_t kMostRows = 2000;

constexpr std::array kStyleNames = {"points", "line", "guide", "bars", "heat_map", "ternary"};

template <typename Item>
std::vector<Item> every_nth(const std::vector<Item>& items, std::size_t stride) {
  std::vector<Item> kept;
  for (std::size_t index = 0; index < items.size(); index += stride) kept.push_back(items[index]);
  return kept;
}

std::size_t stride_of(const Series& series) {
  if (series.style == Series::Style::heat_map) return 1;
  return std::max<std::size_t>(1, (series.y.size() + kMostPoints - 1) / kMostPoints);
}

Json series_json(const Series& series) {
  const std::size_t stride = stride_of(series);
  return {{"name", series.name},
          {"style", kStyleNames.at(static_cast<std::size_t>(series.style))},
          {"x", every_nth(series.x, stride)},
          {"categories", every_nth(series.categories, stride)},
          {"y", every_nth(series.y, stride)},
          {"z", every_nth(series.z, stride)},
          {"xLow", every_nth(series.x_low, stride)},
          {"xHigh", every_nth(series.x_high, stride)},
          {"yLow", every_nth(series.y_low, stride)},
          {"yHigh", every_nth(series.y_high, stride)},
          {"rowNames", series.row_names},
          {"value", every_nth(series.value, stride)},
          {"labels", every_nth(series.labels, stride)}};
}

void add_heat_map_rows(Table& table, const Series& series) {
  for (std::size_t index = 0; index < series.value.size(); ++index) {
    table.add_row({{"row", series.row_names.at(index / series.categories.size())},
                   {"column", series.categories[index % series.categories.size()]},
                   {"value", series.value[index]}});
  }
}

void add_point_rows(Table& table, const Series& series, const Chart& chart) {
  const auto heading = [](const char* axis, const std::string& title) {
    return title.empty() ? axis : fmt::format("{}: {}", axis, title);
  };
  const std::pair<std::string, const std::vector<double>*> number_columns[] = {
      {heading("x", chart.x_title), &series.x},
      {"x low", &series.x_low},
      {"x high", &series.x_high},
      {heading("y", chart.y_title), &series.y},
      {"y low", &series.y_low},
      {"y high", &series.y_high},
      {heading("z", chart.z_title), &series.z},
      {heading("colour", chart.value_title), &series.value}};
  for (std::size_t point = 0; point < series.y.size(); point += stride_of(series)) {
    std::vector<Cell> cells = {{"series", series.name}};
    if (point < series.labels.size()) cells.emplace_back("label", series.labels[point]);
    if (point < series.categories.size()) cells.emplace_back("category", series.categories[point]);
    for (const auto& [name, values] : number_columns) {
      if (point < values->size()) cells.emplace_back(name, (*values)[point]);
    }
    table.add_row(cells);
  }
}

Json chart_json(const Chart& chart) {
  Json all_series = Json::array();
  Table points;
  std::size_t stride = 1;
  for (const Series& series : chart.series) {
    all_series.push_back(series_json(series));
    stride = std::max(stride, stride_of(series));
    if (series.style == Series::Style::heat_map) {
      add_heat_map_rows(points, series);
    } else {
      add_point_rows(points, series, chart);
    }
  }
  const std::string thinned = stride > 1 ? fmt::format(" One point in {} is drawn.", stride) : "";
  return {{"title", chart.title},          {"caption", chart.caption + thinned},
          {"xTitle", chart.x_title},       {"yTitle", chart.y_title},
          {"zTitle", chart.z_title},       {"valueTitle", chart.value_title},
          {"logX", chart.log_x},           {"logY", chart.log_y},
          {"equalAxes", chart.equal_axes}, {"signedValues", chart.signed_values},
          {"small", chart.small},          {"series", std::move(all_series)},
          {"csv", to_csv(points)}};
}

Table first_rows(const Table& table, std::size_t count) {
  const auto head = [count](const auto& cells) {
    return std::vector(cells.begin(), cells.begin() + std::min(count, cells.size()));
  };
  Table kept{.name = table.name};
  for (const Column& column : table.columns) {
    kept.columns.push_back(
        {column.name, column.kind, head(column.numbers), head(column.texts), column.digits});
  }
  return kept;
}

Json table_json(const Table& whole) {
  const Table table = first_rows(whole, kMostRows);
  Json columns = Json::array();
  for (const Column& column : table.columns) {
    if (is_interval_end(table, column)) continue;
    columns.push_back({{"name", column.name},
                       {"cells", cells_for_people(table, column)},
                       {"numbers", column.numbers}});
  }
  return {{"name", table.name},
          {"rows", table.rows()},
          {"allRows", whole.rows()},
          {"columns", std::move(columns)},
          {"csv", to_csv(table)}};
}

// "<" can only stand inside a JSON string, where its escape means the same and cannot end the
// block.
std::string script_safe(const Json& data) {
  std::string safe;
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (c == '<') {
      safe += "\\u003c";
    } else {
      safe += c;
    }
  }
  return safe;
}

}  // namespace

std::string to_html(const Page& page) {
  Json data = {{"title", page.title},    {"summary", page.summary}, {"record", Json::array()},
               {"notes", Json::array()}, {"charts", Json::array()}, {"tables", Json::array()}};
  for (const auto& [name, text] : page.record) data["record"].push_back(Json::array({name, text}));
  for (const std::string& note : page.notes) data["notes"].push_back(note);
  for (const Chart& chart : page.charts) data["charts"].push_back(chart_json(chart));
  for (const Table& table : page.tables) data["tables"].push_back(table_json(table));
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>glassforge</title>
<link rel="icon" href="data:,">
<style>{}</style>
</head>
<body>
<noscript>This report needs JavaScript.</noscript>
<script type="application/json" id="report-data">{}</script>
<script>{}</script>
<script>{}</script>
</body>
</html>
)",
                     embedded::page_style(), script_safe(data), embedded::plotly_script(),
                     embedded::page_script());
}

}  // namespace glassforge::report
