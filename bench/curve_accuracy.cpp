// Errors of `curve` on synthetic curves with known answers, against the plain rule: a line fitted
// below strain 0.015, and the first row that falls under its offset.
// Usage: bench_curve_accuracy [--quick]

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <functional>

#include "glassforge/analysis/curve/curve.hpp"
#include "glassforge/core/random.hpp"
#include "glassforge/learn/statistics.hpp"

namespace {

using namespace glassforge;

constexpr double kOffset = 0.002;

/// Stress over modulus, for a strain and a strain `scale` at which the curve bends.
struct Shape {
  const char* name;
  double (*at)(double strain, double scale);
};

double softening(double strain, double scale) {
  return 1 - 0.3 / (1 + std::exp(-(strain - 3 * scale) / (0.3 * scale)));
}

double ramberg_osgood(double strain, double scale) {
  double stress = std::min(strain, 2 * scale);
  for (int step = 0; step < 30; ++step) {
    const double plastic = kOffset * std::pow(stress / scale, 10);
    stress -= (stress + plastic - strain) / (1 + 10 * plastic / (stress + 1e-30));
  }
  return stress;
}

constexpr Shape kShapes[] = {
    {"two slopes", [](double e, double s) { return std::min(e, s + 0.1 * (e - s)); }},
    {"sharp peak",
     [](double e, double s) { return e < s ? e : s * (0.7 + 0.3 * std::exp((s - e) / 0.03)); }},
    {"parabolic",
     [](double e, double s) {
       const double past = std::clamp(e - 0.7 * s, 0.0, 1.2 * s);
       return (std::min(e, 0.7 * s) + past - past * past / (2.4 * s)) * softening(e, s);
     }},
    {"Ramberg-Osgood", ramberg_osgood},
    {"rounded",
     [](double e, double s) {
       return e / std::pow(1 + std::pow(e / (1.3 * s), 4), 0.25) * softening(e, s);
     }},
    {"tanh",
     [](double e, double s) { return 1.5 * s * std::tanh(e / (1.5 * s)) * softening(e, s); }},
};

struct Noise {
  const char* name;
  int rows;
  double size_GPa;
  double correlation;
};

constexpr Noise kNoises[] = {{"400 rows, 0.08", 400, 0.08, 0},
                             {"2000 rows, 0.08", 2000, 0.08, 0},
                             {"400 rows, 0.03", 400, 0.03, 0},
                             {"1000 rows, 0.05 corr.", 1000, 0.05, 0.7}};

double plain_yield(const analysis::Curve& curve) {
  const std::size_t rows =
      std::lower_bound(curve.strain.begin(), curve.strain.end(), 0.015) - curve.strain.begin();
  const learn::Line line =
      learn::fit_line(std::span(curve.strain).first(rows), std::span(curve.stress_GPa).first(rows));
  for (std::size_t row = rows; row < curve.strain.size(); ++row) {
    if (curve.stress_GPa[row] < line.at(curve.strain[row] - kOffset)) return curve.stress_GPa[row];
  }
  return kMissing;
}

struct Errors {
  std::vector<double> sizes;
  double covered = 0;
  double bias = 0;

  void add(analysis::Measured measured, double truth) {
    if (!measured.known()) return;
    sizes.push_back(100 * std::abs(measured.value / truth - 1));
    bias += 100 * (measured.value / truth - 1);
    covered +=
        std::abs(measured.value - truth) <= learn::kNormalQuantile95 * measured.error ? 100 : 0;
  }
  std::string text() const {
    return fmt::format("{:5.1f} {:+5.1f} {:4.0f}", learn::mean(sizes), bias / sizes.size(),
                       covered / sizes.size());
  }
};

struct Scores {
  Errors plain, yield, modulus, uts;

  void print(std::string_view shape, std::string_view noise) const {
    fmt::print("{:15} {:22} {:5.1f} | {} | {} | {} | {}\n", shape, noise, learn::mean(plain.sizes),
               yield.text(), modulus.text(), uts.text(), plain.sizes.size() - yield.sizes.size());
  }
};

void score_one(const Shape& shape, const Noise& noise, Random& random,
               std::initializer_list<Scores*> tallies) {
  const double modulus = random.uniform(50, 85);
  const double scale = random.uniform(0.02, 0.032);
  analysis::Curve curve;
  double uts = 0;
  double wobble = random.normal();
  for (int row = 0; row <= noise.rows; ++row) {
    const double strain = 0.2 * row / noise.rows;
    wobble = noise.correlation * wobble +
             std::sqrt(1 - noise.correlation * noise.correlation) * random.normal();
    curve.strain.push_back(strain);
    curve.stress_GPa.push_back(modulus * shape.at(strain, scale) + noise.size_GPa * wobble);
    uts = std::max(uts, modulus * shape.at(strain, scale));
  }
  double yield_strain = kOffset;
  while (shape.at(yield_strain, scale) > yield_strain - kOffset) yield_strain += 1e-5;
  const double yield = modulus * shape.at(yield_strain, scale);
  const analysis::CurveResult result = analysis::analyse_curve(curve);
  for (Scores* scores : tallies) {
    scores->plain.add({plain_yield(curve), 0}, yield);
    scores->yield.add(result.yield_strength_GPa, yield);
    scores->modulus.add(result.youngs_modulus_GPa, modulus);
    scores->uts.add(result.uts_GPa, uts);
  }
}

}  // namespace

int main(int count, char** words) {
  const bool quick = count > 1 && std::string_view(words[count - 1]) == "--quick";
  const int curves = quick ? 40 : 200;
  fmt::print(
      "{} curves a row. For each property: mean error, bias, coverage of the 90% interval (all in "
      "%)\n",
      curves);
  fmt::print("{:15} {:22} {:5} | {:16} | {:16} | {:16} | empty\n", "shape", "noise (GPa)", "plain",
             "yield", "modulus", "ultimate");
  const auto start = std::chrono::steady_clock::now();
  Scores all;
  // The quick run is for tuning, so the full run draws other curves.
  std::uint64_t index = 0;
  for (const Shape& shape : kShapes) {
    for (const Noise& noise : kNoises) {
      Scores scores;
      Random random(curves, "synthetic curves", index++);
      for (int curve = 0; curve < curves; ++curve) score_one(shape, noise, random, {&scores, &all});
      scores.print(shape.name, noise.name);
    }
  }
  all.print("all", "");
  const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;
  fmt::print("{:.1f} ms a curve\n", spent.count() / (index * curves));
}
