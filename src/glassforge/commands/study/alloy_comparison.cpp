#include "glassforge/commands/study/alloy_comparison.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "glassforge/analysis/structure/rdf.hpp"
#include "glassforge/analysis/structure/voronoi.hpp"
#include "glassforge/commands/study/mean_curve.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/lab/study/sample_record.hpp"
#include "glassforge/learn/folds.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::commands {
namespace {

/// As many as `design` lists. The table has them all.
constexpr std::size_t kMostDrawnAlloys = 20;
constexpr std::size_t kMostBandedAlloys = 4;
constexpr std::size_t kDrawnVoronoiIndices = 8;

struct ComparedProperty {
  const char* column;
  const char* title;
  int digits = 3;
};

constexpr std::array<ComparedProperty, 12> kComparedProperties = {{
    {"youngs_modulus_GPa", "Young's modulus (GPa)"},
    {"poisson_ratio", "Poisson's ratio"},
    {"yield_strength_GPa", "Yield strength (GPa)"},
    {"uts_GPa", "Ultimate strength (GPa)"},
    {"flow_stress_GPa", "Flow stress (GPa)"},
    {"drop_stress_GPa", "Drop stress (GPa)"},
    {"resilience_GJ_m3", "Resilience (GJ/m³)"},
    {"toughness_GJ_m3", "Toughness (GJ/m³)"},
    {"density_g_cm3", "Density (g/cm³)", 4},
    {"coordination_number", "Coordination number", 4},
    {"five_fold_symmetry", "Five-fold symmetry"},
    {"icosahedral_fraction", "Icosahedral fraction"},
}};

/// What the samples of one formula gave.
struct ComparedAlloy {
  std::string formula;
  /// Of the table of samples: those that are done.
  std::vector<std::size_t> rows;
  std::size_t not_glass = 0;
  /// By column, one for each of those rows.
  std::map<std::string, std::vector<double>> values;
  Table curve;
  analysis::RadialDistribution rdf{8, 0.1};
  /// The share of atoms with each index.
  std::map<analysis::VoronoiIndex, double> cells;
};

/// In the study's order.
std::vector<ComparedAlloy> group_by_alloy(const Table& samples) {
  std::vector<ComparedAlloy> alloys;
  std::map<std::string, std::size_t> places;
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    const std::string& status = samples.at("status").texts[row];
    const std::string& formula = samples.at("formula").texts[row];
    if (places.emplace(formula, alloys.size()).second) alloys.push_back({.formula = formula});
    ComparedAlloy& alloy = alloys[places.at(formula)];
    if (status == "done") alloy.rows.push_back(row);
    if (lab::means_no_glass(status)) ++alloy.not_glass;
  }
  return alloys;
}

void read_alloy_samples(ComparedAlloy& alloy, const lab::StudyFolder& folder, const Table& samples,
                        const Context& context) {
  for (const ComparedProperty& property : kComparedProperties) {
    const Column* column = samples.find(property.column);
    alloy.values[property.column] =
        column != nullptr ? learn::take(column->numbers, alloy.rows) : std::vector<double>();
  }
  const Context quiet{.threads = context.threads};
  std::vector<analysis::Curve> curves;
  for (const std::size_t row : alloy.rows) {
    const Path sample = folder.sample_path(row + 1);
    curves.push_back(lab::read_sample_curve(sample));
    const atoms::Frame glass = lab::read_sample_glass(sample);
    alloy.rdf.add(glass, quiet);
    const analysis::Voronoi voronoi = analysis::voronoi(glass, {}, quiet);
    alloy.values["icosahedral_fraction"].push_back(voronoi.icosahedral_fraction);
    for (const analysis::VoronoiCell& cell : voronoi.cells) {
      alloy.cells[cell.index] += 1.0 / static_cast<double>(glass.size() * alloy.rows.size());
    }
  }
  if (!curves.empty()) alloy.curve = mean_curve(curves);
}

Table alloy_means(const std::vector<ComparedAlloy>& alloys) {
  Table table{.name = "alloys"};
  for (const ComparedAlloy& alloy : alloys) {
    std::vector<Cell> row = {
        {"formula", alloy.formula}, {"samples", alloy.rows.size()}, {"not_glass", alloy.not_glass}};
    for (const ComparedProperty& property : kComparedProperties) {
      const std::string name = property.column;
      const std::vector<double> values = learn::known_values(alloy.values.at(name));
      const double mean = learn::mean(values);
      const double spread = learn::standard_deviation(values);
      const double margin = values.size() < 2 ? kMissing
                                              : learn::student_interval(0.9, values.size() - 1) *
                                                    spread / std::sqrt(values.size());
      row.insert(row.end(), {{name, mean},
                             {name + "_low", mean - margin},
                             {name + "_high", mean + margin},
                             {name + "_sd", spread}});
    }
    table.add_row(row);
  }
  for (const ComparedProperty& property : kComparedProperties) {
    table.at(property.column).digits = property.digits;
    table.at(fmt::format("{}_sd", property.column)).detail = true;
  }
  return table;
}

std::vector<std::string> comparison_notes(const std::vector<ComparedAlloy>& alloys,
                                          const lab::Study& study) {
  std::vector<std::string> notes;
  const auto any_alloy = [&](const auto& test) {
    return std::any_of(alloys.begin(), alloys.end(), test);
  };
  if (any_alloy([](const ComparedAlloy& alloy) { return alloy.rows.size() > 1; })) {
    notes.emplace_back(
        "Brackets hold the 90% interval of an alloy's mean over its samples. Where two alloys' "
        "intervals overlap, chance may explain the difference; more or larger samples narrow "
        "them.");
  }
  if (any_alloy([](const ComparedAlloy& alloy) { return alloy.rows.size() == 1; })) {
    notes.emplace_back(
        "One sample of an alloy shows no scatter, and small glasses differ much from seed to seed. "
        "Raise `samples` to three or more for each alloy, and run the study again.");
  }
  std::vector<std::string> gaps;
  for (const ComparedProperty& property : kComparedProperties) {
    const auto has_gap = [&](const ComparedAlloy& alloy) {
      return learn::known_values(alloy.values.at(property.column)).size() < alloy.rows.size();
    };
    if (any_alloy(has_gap)) gaps.emplace_back(property.column);
  }
  if (!gaps.empty()) {
    notes.push_back(fmt::format(
        "Some samples have no {}, and are left out of those means; samples.csv says why.",
        join(gaps)));
  }
  const std::vector<std::string> varied = lab::varied_settings(study);
  if (alloys.size() > 1 && !varied.empty()) {
    notes.push_back(
        fmt::format("The samples also differ in {}, which blurs the comparison of alloys. For a "
                    "fair one, give each setting a single number.",
                    join(varied)));
  }
  return notes;
}

using DrawnAlloys = std::vector<const ComparedAlloy*>;

report::Chart alloy_curve_chart(const DrawnAlloys& alloys) {
  const bool banded = alloys.size() <= kMostBandedAlloys;
  report::Chart chart{.title = "Stress against strain, by alloy",
                      .caption = "The mean of each alloy's samples.",
                      .x_title = "Engineering strain",
                      .y_title = "Stress (GPa)"};
  for (const ComparedAlloy* alloy : alloys) {
    report::Series& line =
        chart.series.emplace_back(mean_curve_series(alloy->formula, alloy->curve));
    if (!banded) line.y_low = line.y_high = {};
  }
  if (!chart.series.front().y_low.empty()) chart.caption += " Bands are one standard deviation.";
  return chart;
}

report::Chart alloy_rdf_chart(const DrawnAlloys& alloys) {
  report::Chart chart{.title = "Radial distribution, by alloy",
                      .caption = "Of all pairs of atoms, before the pull.",
                      .x_title = "Distance (Å)",
                      .y_title = "g(r)"};
  for (const ComparedAlloy* alloy : alloys) {
    report::Series line{
        .name = alloy->formula, .style = report::Series::Style::line, .y = alloy->rdf.total()};
    for (std::size_t bin = 0; bin < line.y.size(); ++bin)
      line.x.push_back(alloy->rdf.radius_A(bin));
    chart.series.push_back(std::move(line));
  }
  return chart;
}

report::Chart alloy_voronoi_chart(const DrawnAlloys& alloys) {
  std::map<analysis::VoronoiIndex, double> totals;
  for (const ComparedAlloy* alloy : alloys) {
    for (const auto& [index, share] : alloy->cells) totals[index] += share;
  }
  std::vector<std::pair<analysis::VoronoiIndex, double>> commonest(totals.begin(), totals.end());
  std::stable_sort(commonest.begin(), commonest.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  commonest.resize(std::min(commonest.size(), kDrawnVoronoiIndices));

  report::Chart chart{.title = "The commonest Voronoi cells, by alloy",
                      .caption = "Before the pull. <0,0,12,0> is the icosahedron.",
                      .x_title = "Faces with 3, 4, 5 and 6 edges",
                      .y_title = "Fraction of atoms"};
  for (const ComparedAlloy* alloy : alloys) {
    report::Series bars{.name = alloy->formula, .style = report::Series::Style::bars};
    for (const auto& [index, total] : commonest) {
      bars.categories.push_back(fmt::format("<{}>", fmt::join(index, ",")));
      bars.y.push_back(alloy->cells.contains(index) ? alloy->cells.at(index) : 0);
    }
    chart.series.push_back(std::move(bars));
  }
  return chart;
}

/// Each sample, and each alloy's mean with its interval.
report::Chart alloy_property_chart(const ComparedProperty& property,
                                   const std::vector<ComparedAlloy>& alloys, const Table& means) {
  const std::string name = property.column;
  report::Series mean{.name = "Mean, with its 90% interval"};
  report::Series each{.name = "Sample"};
  for (std::size_t i = 0; i < alloys.size() && mean.y.size() < kMostDrawnAlloys; ++i) {
    if (alloys[i].rows.empty()) continue;
    mean.categories.push_back(alloys[i].formula);
    mean.y.push_back(means.at(name).numbers[i]);
    mean.y_low.push_back(means.at(name + "_low").numbers[i]);
    mean.y_high.push_back(means.at(name + "_high").numbers[i]);
    const std::vector<double>& values = alloys[i].values.at(name);
    each.categories.insert(each.categories.end(), values.size(), alloys[i].formula);
    each.y.insert(each.y.end(), values.begin(), values.end());
  }
  report::Chart chart{.title = property.title, .y_title = property.title, .small = true};
  if (each.y.size() > mean.y.size()) {
    chart.caption = "Circles are samples, and squares their means.";
    chart.series.push_back(std::move(each));
  }
  chart.series.push_back(std::move(mean));
  return chart;
}

}  // namespace

void add_alloy_comparison(Result& result, const lab::StudyFolder& folder, const lab::Study& study,
                          const Table& samples, const Context& context) {
  std::vector<ComparedAlloy> alloys = group_by_alloy(samples);
  DrawnAlloys drawn;
  for (std::size_t i = 0; i < alloys.size(); ++i) {
    context.monitor->progress("Comparing alloys", 1.0 * i / alloys.size());
    read_alloy_samples(alloys[i], folder, samples, context);
    if (!alloys[i].rows.empty()) drawn.push_back(&alloys[i]);
  }
  for (std::string& note : comparison_notes(alloys, study)) result.notes.push_back(std::move(note));
  if (drawn.size() > kMostDrawnAlloys) {
    drawn.resize(kMostDrawnAlloys);
    result.notes.push_back(fmt::format("The charts show the first {} alloys.", drawn.size()));
  }

  const Table& means = result.tables.emplace_back(alloy_means(alloys));
  result.charts.insert(result.charts.end(), {alloy_curve_chart(drawn), alloy_rdf_chart(drawn),
                                             alloy_voronoi_chart(drawn)});
  for (const ComparedProperty& property : kComparedProperties) {
    result.charts.push_back(alloy_property_chart(property, alloys, means));
  }
}

}  // namespace glassforge::commands
