#include "glassforge/md/potentials/zhou2004.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "glassforge/core/text.hpp"

namespace glassforge::md {
namespace {

/// The paper's appendix, with its symbols.
struct ZhouElement {
  std::string_view symbol;
  double mass;
  double r_e, f_e, rho_e, rho_s, alpha, beta, a, b, kappa, lambda;
  std::array<double, 4> f_n;
  std::array<double, 4> f;
  double eta, f_end;
  /// Where the low-density cubic ends, as a share of rho_e.
  double low_join = 0.85;

  double cut_exponential(double r, double height, double decay, double shift) const {
    return height * std::exp(-decay * (r / r_e - 1)) / (1 + std::pow(r / r_e - shift, 20));
  }
  double density(double r) const { return cut_exponential(r, f_e, beta, lambda); }
  double pair(double r) const {
    return cut_exponential(r, a, alpha, kappa) - cut_exponential(r, b, beta, lambda);
  }
  double embedding(double rho) const {
    const auto cubic = [](const std::array<double, 4>& c, double x) {
      return ((c[3] * x + c[2]) * x + c[1]) * x + c[0];
    };
    if (rho == 0) return 0;  // The rounded coefficients would leave a lone atom 1e-6 eV.
    if (rho < low_join * rho_e) return cubic(f_n, rho / (low_join * rho_e) - 1);
    if (rho < 1.15 * rho_e) return cubic(f, rho / rho_e - 1);
    return f_end * (1 - eta * std::log(rho / rho_s)) * std::pow(rho / rho_s, eta);
  }
};

// clang-format off
constexpr std::array<ZhouElement, 16> kZhouElements = {{
  {"Cu", 63.546, 2.556162, 1.554485, 21.175871, 21.175395, 8.127620, 4.334731, 0.396620, 0.548085, 0.308782, 0.756515,
   {-2.170269, -0.263788, 1.088878, -0.817603}, {-2.19, 0, 0.561830, -2.100595}, 0.310490, -2.186568},
  {"Ag", 107.8682, 2.891814, 1.106232, 14.604100, 14.604144, 9.132010, 4.870405, 0.277758, 0.419611, 0.339710, 0.750758,
   {-1.729364, -0.255882, 0.912050, -0.561432}, {-1.75, 0, 0.744561, -1.150650}, 0.783924, -1.748423},
  {"Au", 196.96654, 2.885034, 1.529021, 19.991632, 19.991509, 9.516052, 5.075228, 0.229762, 0.356666, 0.356570, 0.748798,
   {-2.937772, -0.500288, 1.601954, -0.835530}, {-2.98, 0, 1.706587, -1.134778}, 1.021095, -2.978815},
  {"Ni", 58.6934, 2.488746, 2.007018, 27.562015, 27.562031, 8.383453, 4.471175, 0.429046, 0.633531, 0.443599, 0.820658,
   {-2.693513, -0.076445, 0.241442, -2.375626}, {-2.70, 0, 0.265390, -0.152856}, 0.445470, -2.7},
  {"Pd", 106.42, 2.750897, 1.595417, 21.335246, 21.940073, 8.697397, 4.638612, 0.406763, 0.598880, 0.397263, 0.754799,
   {-2.321006, -0.473983, 1.615343, -0.231681}, {-2.36, 0, 1.481742, -1.675615}, 1.130000, -2.352753},
  {"Pt", 195.08, 2.771916, 2.336509, 33.367564, 35.205357, 7.105782, 3.789750, 0.556398, 0.696037, 0.385255, 0.770510,
   {-1.455568, -2.149952, 0.528491, 1.222875}, {-4.17, 0, 3.010561, -2.420128}, 1.450000, -4.145597, 0.25},
  {"Al", 26.981539, 2.863924, 1.403115, 20.418205, 23.195740, 6.613165, 3.527021, 0.314873, 0.365551, 0.379846, 0.759692,
   {-2.807602, -0.301435, 1.258562, -1.247604}, {-2.83, 0, 0.622245, -2.488244}, 0.785902, -2.824528},
  {"Pb", 207.2, 3.499723, 0.647872, 8.450154, 8.450063, 9.121799, 5.212457, 0.161219, 0.236884, 0.250805, 0.764955,
   {-1.422370, -0.210107, 0.682886, -0.529378}, {-1.44, 0, 0.702726, -0.538766}, 0.935380, -1.439436},
  {"Fe", 55.847, 2.481987, 1.885957, 20.041463, 20.041463, 9.818270, 5.236411, 0.392811, 0.646243, 0.170306, 0.340613,
   {-2.534992, -0.059605, 0.193065, -2.282322}, {-2.54, 0, 0.200269, -0.148770}, 0.391750, -2.539945},
  {"Mo", 95.94, 2.728100, 2.723710, 29.354065, 29.354065, 8.393531, 4.476550, 0.708787, 1.120373, 0.137640, 0.275280,
   {-3.692913, -0.178812, 0.380450, -3.133650}, {-3.71, 0, 0.875874, 0.776222}, 0.790879, -3.712093},
  {"Ta", 180.9479, 2.860082, 3.086341, 33.787168, 33.787168, 8.489528, 4.527748, 0.611679, 1.032101, 0.176977, 0.353954,
   {-5.103845, -0.405524, 1.112997, -3.585325}, {-5.14, 0, 1.640098, 0.221375}, 0.848843, -5.141526},
  {"W", 183.84, 2.740840, 3.487340, 37.234847, 37.234847, 8.900114, 4.746728, 0.882435, 1.394592, 0.139209, 0.278417,
   {-4.946281, -0.148818, 0.365057, -4.432406}, {-4.96, 0, 0.661935, 0.348147}, 0.582714, -4.961306},
  {"Mg", 24.305, 3.196291, 0.544323, 7.132600, 7.132600, 10.228708, 5.455311, 0.137518, 0.225930, 0.5, 1.0,
   {-0.896473, -0.044291, 0.162232, -0.689950}, {-0.90, 0, 0.122838, -0.226010}, 0.431425, -0.899702},
  {"Co", 58.9332, 2.505979, 1.975299, 27.206789, 27.206789, 8.679625, 4.629134, 0.421378, 0.640107, 0.5, 1.0,
   {-2.541799, -0.219415, 0.733381, -1.589003}, {-2.56, 0, 0.705845, -0.687140}, 0.694608, -2.559307},
  {"Ti", 47.88, 2.933872, 1.863200, 25.565138, 25.565138, 8.775431, 4.680230, 0.373601, 0.570968, 0.5, 1.0,
   {-3.203773, -0.198262, 0.683779, -2.321732}, {-3.22, 0, 0.608587, -0.750710}, 0.558572, -3.219176},
  {"Zr", 91.224, 3.199978, 2.230909, 30.879991, 30.879991, 8.559190, 4.564902, 0.424667, 0.640054, 0.5, 1.0,
   {-4.485793, -0.293129, 0.990148, -3.202516}, {-4.51, 0, 0.928602, -0.981870}, 0.597133, -4.509025},
}};
// clang-format on

// The grids of the authors' tabulated files, so that results agree with runs on those.
constexpr std::size_t kZhouPoints = 2000;
constexpr double kZhouClosest_A = 0.5;
constexpr double kZhouLeastDensityRange = 100;

const ZhouElement& zhou_element(std::string_view symbol) {
  const auto* found = std::find_if(kZhouElements.begin(), kZhouElements.end(),
                                   [&](const ZhouElement& e) { return e.symbol == symbol; });
  if (found == kZhouElements.end()) {
    refuse("the potential zhou2004 has {} but not {}; leave out --potential to see what fits",
           join(zhou2004_symbols()), symbol);
  }
  return *found;
}

template <typename Function>
Spline zhou_table(double lowest, double end, Function function) {
  const double step = end / (kZhouPoints - 1);
  std::vector<double> values(kZhouPoints);
  for (std::size_t i = 0; i < kZhouPoints; ++i) {
    values[i] = function(std::max(lowest, step * static_cast<double>(i)));
  }
  return {values, step};
}

/// Johnson's mixing rule, Phys. Rev. B 39, 12554 (1989). For a = b it gives the element's own.
double zhou_mixed_pair(const ZhouElement& a, const ZhouElement& b, double r) {
  const double ratio = b.density(r) / a.density(r);
  return (ratio * a.pair(r) + b.pair(r) / ratio) / 2;
}

std::string zhou_checksum() {
  std::string text;
  for (const ZhouElement& e : kZhouElements) {
    const std::array values{e.mass, e.r_e, e.f_e,   e.rho_e,  e.rho_s, e.alpha, e.beta,
                            e.a,    e.b,   e.kappa, e.lambda, e.eta,   e.f_end, e.low_join};
    text += fmt::format("{} {:.6f} {:.6f} {:.6f}\n", e.symbol, fmt::join(values, " "),
                        fmt::join(e.f_n, " "), fmt::join(e.f, " "));
  }
  return sha256(text);
}

}  // namespace

std::vector<std::string> zhou2004_symbols() {
  std::vector<std::string> symbols;
  symbols.reserve(kZhouElements.size());
  for (const ZhouElement& element : kZhouElements) symbols.emplace_back(element.symbol);
  std::sort(symbols.begin(), symbols.end());
  return symbols;
}

Potential zhou2004(std::span<const std::string> symbols) {
  Potential potential;
  potential.name = "zhou2004";
  potential.checksum = zhou_checksum();
  if (symbols.size() > 1) {
    potential.caveat =
        "zhou2004 is fitted to pure metals: its cross terms are a mixing rule, not fitted to "
        "glasses.";
  }
  double density_range = kZhouLeastDensityRange;
  for (const std::string& symbol : symbols) {
    const ZhouElement& element = zhou_element(symbol);
    potential.cutoff_A = std::max(potential.cutoff_A, std::sqrt(5.0) * element.r_e);
    density_range = std::max({density_range, 2 * element.rho_e, element.density(kZhouClosest_A)});
  }
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    const ZhouElement& a = zhou_element(symbols[i]);
    potential.symbols.push_back(symbols[i]);
    potential.masses_amu.push_back(a.mass);
    potential.embedding_tables.push_back(
        zhou_table(0, density_range, [&](double rho) { return a.embedding(rho); }));
    potential.density_tables.push_back(
        zhou_table(kZhouClosest_A, potential.cutoff_A, [&](double r) { return a.density(r); }));
    for (std::size_t j = 0; j <= i; ++j) {
      const ZhouElement& b = zhou_element(symbols[j]);
      potential.scaled_pair_tables.push_back(
          zhou_table(kZhouClosest_A, potential.cutoff_A,
                     [&](double r) { return r * zhou_mixed_pair(a, b, r); }));
    }
  }
  return potential;
}

}  // namespace glassforge::md
