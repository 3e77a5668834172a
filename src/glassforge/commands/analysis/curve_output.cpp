#include "glassforge/commands/analysis/curve_output.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/learn/statistics.hpp"

namespace glassforge::commands {
namespace {

std::vector<Cell> curve_cells(std::string_view file, const analysis::CurveResult& curve) {
  std::vector<Cell> cells = {{"file", file}};
  for (const auto& [column, member] : analysis::kCurveProperties) {
    const analysis::Measured& measured = curve.*member;
    const double margin = learn::kNormalQuantile95 * measured.error;
    cells.emplace_back(std::string(column), measured.value);
    const bool is_magnitude = column != "poisson_ratio" && measured.value >= 0;
    const double low = measured.value - margin;
    cells.emplace_back(fmt::format("{}_low", column), is_magnitude && low < 0 ? 0.0 : low);
    cells.emplace_back(fmt::format("{}_high", column), measured.value + margin);
  }
  cells.emplace_back("fit_from", curve.fit_window.from);
  cells.emplace_back("fit_to", curve.fit_window.to);
  cells.emplace_back("loading", curve.compression ? "compression" : "tension");
  return cells;
}

report::Chart curve_chart(std::string_view file, const analysis::CurveResult& curve) {
  using Style = report::Series::Style;
  const auto& drawing = curve.drawing;
  report::Chart chart{.title = fmt::format("Stress against strain: {}", file),
                      .x_title = curve.compression ? "Compressive strain" : "Strain",
                      .y_title = curve.compression ? "Compressive stress (GPa)" : "Stress (GPa)"};
  chart.series.push_back(
      {.name = "curve", .style = Style::line, .x = drawing.strain, .y = drawing.stress_GPa});
  if (drawing.strain.empty()) return chart;
  const auto add = [&](std::string name, Style style, std::vector<double> x,
                       std::vector<double> y) {
    if (std::isnan(x.back() + y.back())) return;
    chart.series.push_back(
        {.name = std::move(name), .style = style, .x = std::move(x), .y = std::move(y)});
  };
  const double zero = drawing.zero_strain;
  const auto elastic = [&](double strain) { return drawing.slope_GPa * (strain - zero); };
  const auto [from, to] = curve.fit_window;
  add("elastic fit", Style::line, {from, to}, {elastic(from), elastic(to)});
  const double top = *std::max_element(drawing.stress_GPa.begin(), drawing.stress_GPa.end());
  const double offset = zero + curve.options.offset;
  add(fmt::format("{:g}% offset", 100 * curve.options.offset), Style::guide,
      {offset, offset + top / drawing.slope_GPa}, {0, top});
  add("yield", Style::points, {drawing.yield_strain}, {curve.yield_strength_GPa.value});
  add("ultimate", Style::points, {drawing.uts_strain}, {curve.uts_GPa.value});
  add("fracture", Style::points, {drawing.fracture_strain}, {curve.fracture_strength_GPa.value});
  const double flow = curve.flow_stress_GPa.value;
  add("flow stress", Style::guide,
      {zero + curve.options.flow_window.from, zero + curve.options.flow_window.to}, {flow, flow});
  return chart;
}

}  // namespace

void add_curve(Result& result, std::string_view file, const analysis::CurveResult& curve,
               bool with_chart) {
  auto table = std::find_if(result.tables.begin(), result.tables.end(),
                            [](const Table& each) { return each.name == "curve"; });
  if (table == result.tables.end()) table = result.tables.insert(table, Table{.name = "curve"});
  table->add_row(curve_cells(file, curve));
  for (const std::string& note : curve.notes)
    result.notes.push_back(fmt::format("{}: {}", file, note));
  if (with_chart) result.charts.push_back(curve_chart(file, curve));
}

}  // namespace glassforge::commands
