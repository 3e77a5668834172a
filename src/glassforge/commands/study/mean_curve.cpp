#include "glassforge/commands/study/mean_curve.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/learn/statistics.hpp"

namespace glassforge::commands {
namespace {

constexpr int kMeanCurvePoints = 200;

double stress_at(const analysis::Curve& curve, double strain) {
  const auto above = std::lower_bound(curve.strain.begin(), curve.strain.end(), strain);
  const auto i = std::min<std::size_t>(above - curve.strain.begin(), curve.strain.size() - 1);
  const double from = i > 0 ? curve.strain[i - 1] : 0;
  return std::lerp(i > 0 ? curve.stress_GPa[i - 1] : 0, curve.stress_GPa[i],
                   (strain - from) / (curve.strain[i] - from));
}

}  // namespace

Table mean_curve(const std::vector<analysis::Curve>& curves) {
  double end = curves.front().strain.back();
  for (const analysis::Curve& curve : curves) end = std::min(end, curve.strain.back());
  Table table{.name = "mean_curve"};
  std::vector<double> stresses(curves.size());
  for (int point = 1; point <= kMeanCurvePoints; ++point) {
    const double strain = end * point / kMeanCurvePoints;
    for (std::size_t i = 0; i < curves.size(); ++i) stresses[i] = stress_at(curves[i], strain);
    table.add_row({{"strain", strain},
                   {"stress_GPa", learn::mean(stresses)},
                   {"stress_sd_GPa", learn::standard_deviation(stresses)}});
  }
  return table;
}

report::Series mean_curve_series(std::string name, const Table& mean) {
  report::Series series{.name = std::move(name),
                        .style = report::Series::Style::line,
                        .x = mean.at("strain").numbers,
                        .y = mean.at("stress_GPa").numbers};
  const std::vector<double>& spread = mean.at("stress_sd_GPa").numbers;
  for (std::size_t i = 0; i < spread.size() && !std::isnan(spread[i]); ++i) {
    series.y_low.push_back(series.y[i] - spread[i]);
    series.y_high.push_back(series.y[i] + spread[i]);
  }
  return series;
}

}  // namespace glassforge::commands
