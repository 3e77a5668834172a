#include <algorithm>

#include "glassforge/commands/analysis/strain_slice.hpp"
#include "glassforge/commands/analysis/structure/results.hpp"

namespace glassforge::commands {
namespace {

report::Series structure_line(std::string name, std::vector<double> x, std::vector<double> y) {
  return {.name = std::move(name),
          .style = report::Series::Style::line,
          .x = std::move(x),
          .y = std::move(y)};
}

// A line for the column `total`, and one for each that starts with its name, as g_Cu_Zr does.
report::Chart distribution_chart(report::Chart chart, const Table& table,
                                 const std::string& total) {
  for (const Column& column : table.columns) {
    if (column.name != total && !column.name.starts_with(total + "_")) continue;
    if (std::isnan(column.numbers.front())) continue;
    std::string name = column.name == total      ? "Total"
                       : column.name == "S_xray" ? "X-ray"
                                                 : column.name.substr(total.size() + 1);
    std::replace(name.begin(), name.end(), '_', '-');
    chart.series.push_back(structure_line(name, table.columns.front().numbers, column.numbers));
  }
  // The total is drawn last, over the noisier partials.
  std::rotate(chart.series.begin(), chart.series.begin() + 1, chart.series.end());
  return chart;
}

report::Chart voronoi_chart(const StructureSurvey& survey, const Table& table) {
  constexpr std::size_t kBars = 10;
  report::Chart chart{.title = "The most common Voronoi cells",
                      .caption = describe_tessellation(survey),
                      .x_title = "Voronoi index (faces with 3, 4, 5 and 6 edges)",
                      .y_title = "Share of all atoms (%)"};
  double atoms = 0;
  for (const AtomKind& kind : survey.kinds) atoms += kind.atoms;
  for (const AtomKind& kind : survey.kinds) {
    report::Series bars{.name = kind.name + " at the centre", .style = report::Series::Style::bars};
    for (std::size_t row = 0; row < std::min(kBars, table.rows()); ++row) {
      analysis::VoronoiIndex index;
      for (std::size_t at = 0; at < index.size(); ++at) index[at] = table.columns[at].numbers[row];
      const auto found = kind.voronoi_counts.find(index);
      bars.categories.push_back(
          fmt::format("<{},{},{},{}>", index[0], index[1], index[2], index[3]));
      bars.y.push_back(found == kind.voronoi_counts.end() ? 0 : 100 * found->second / atoms);
    }
    chart.series.push_back(std::move(bars));
  }
  return chart;
}

void add_motion_charts(const StructureSurvey& survey, const analysis::SelfMotion& motion,
                       std::vector<report::Chart>& charts) {
  std::vector<analysis::MotionOverLag> lags = motion.lags();
  lags.erase(lags.begin());  // A logarithmic axis has no zero.
  const LagScale scale = lag_scale(survey, lags);
  const std::string x_title = fmt::format("Interval ({})", scale.unit);
  report::Chart msd{.title = "Mean-squared displacement",
                    .x_title = x_title,
                    .y_title = "Mean-squared displacement (Å²)",
                    .log_x = true,
                    .log_y = true};
  report::Chart scattering{.title = "Self-intermediate scattering function",
                           .caption = fmt::format("At q = {:g} per Å.", motion.q_per_A()),
                           .x_title = x_title,
                           .y_title = "Fs(q, t) (dimensionless)",
                           .log_x = true};
  for (std::size_t group = 0; group <= survey.kinds.size(); ++group) {
    const std::string name = group < survey.kinds.size() ? survey.kinds[group].name : "All";
    msd.series.push_back(structure_line(name, scale.values, {}));
    scattering.series.push_back(structure_line(name, scale.values, {}));
    for (const analysis::MotionOverLag& lag : lags) {
      msd.series.back().y.push_back(lag.msd_A2[group]);
      scattering.series.back().y.push_back(lag.self_scattering[group]);
    }
  }
  charts.push_back(std::move(msd));
  charts.push_back(std::move(scattering));
}

void add_frame_charts(const StructureSurvey& survey, std::vector<report::Chart>& charts) {
  const Table& table = survey.frame_rows;
  const Column* pulled = survey.pulled_strain();
  const Column& x = pulled != nullptr ? *pulled : table.at("frame");
  const std::string x_title =
      pulled != nullptr ? fmt::format("Strain along {}", x.name.back()) : "Frame";
  const auto line = [&](const char* name, const char* column) {
    return structure_line(name, x.numbers, table.at(column).numbers);
  };
  if (survey.last.strain) {
    charts.push_back({.title = "Local shear strain, frame by frame",
                      .x_title = x_title,
                      .y_title = "Von Mises strain of the atoms",
                      .series = {line("Mean", "shear_strain"),
                                 line("Standard deviation (localisation)", "localisation")}});
  }
  charts.push_back({.title = "Local order, frame by frame",
                    .x_title = x_title,
                    .y_title = "Fraction (0 to 1)",
                    .series = {line("Five-fold symmetry", "five_fold_symmetry"),
                               line("Icosahedral", "icosahedral_fraction"),
                               line("Crystalline", "crystalline_fraction")}});
}

}  // namespace

std::vector<report::Chart> structure_charts(const StructureSurvey& survey,
                                            const std::vector<Table>& tables) {
  std::vector<report::Chart> charts;
  if (const auto& strain = survey.last.strain)
    charts.push_back(strain_slice(*survey.last.frame, *strain, survey.main_axis()));
  if (survey.frames > 1) add_frame_charts(survey, charts);
  for (const Table& table : tables) {
    if (table.name == "voronoi") charts.push_back(voronoi_chart(survey, table));
    if (table.name == "rdf") {
      charts.push_back(distribution_chart({.title = "Radial distribution functions",
                                           .x_title = "Distance (Å)",
                                           .y_title = "g(r) (dimensionless)"},
                                          table, "g"));
    }
    if (table.name == "structure-factor") {
      charts.push_back(distribution_chart(
          {.title = "Structure factors", .x_title = "q (1/Å)", .y_title = "S(q) (dimensionless)"},
          table, "S"));
    }
  }
  if (survey.motion) add_motion_charts(survey, *survey.motion, charts);
  return charts;
}

}  // namespace glassforge::commands
