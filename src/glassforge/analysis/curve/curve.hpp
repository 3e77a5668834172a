#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/core/table.hpp"

namespace glassforge::analysis {

/// Engineering strain and stress, in the order of measurement and of either sign.
struct Curve {
  /// For messages.
  std::string name;
  /// May be kMissing once an extensometer has been taken off.
  std::vector<double> strain;
  std::vector<double> stress_GPa;
  /// The mean of the two sides, or empty.
  std::vector<double> lateral_strain;
  /// The strain is crosshead travel, which includes the machine's own give.
  bool includes_machine = false;
  /// The sides were not free, so the slope is not Young's modulus.
  bool sides_held = false;
};

struct StrainRange {
  double from = 0;
  double to = 0;
};

struct CurveOptions {
  double offset = 0.002;
  /// Fits a plain line here, in the curve's own strain, instead of finding the elastic range.
  std::optional<StrainRange> fit_window;
  StrainRange flow_window = {0.15, 0.20};
  double toughness_strain = 0.20;
  /// Corrects the strain so that the elastic slope is this.
  std::optional<double> known_modulus_GPa;
  /// The last row is the moment of fracture, though the record shows no fall.
  bool ends_at_fracture = false;
};

/// Both are kMissing where the curve cannot tell.
struct Measured {
  double value = kMissing;
  /// One standard deviation, from this curve's noise; other samples differ by more.
  double error = kMissing;

  bool known() const { return value == value; }
};

/// Magnitudes, also in compression.
struct CurveResult {
  Measured youngs_modulus_GPa;
  Measured poisson_ratio;
  Measured yield_strength_GPa;
  Measured uts_GPa;
  Measured flow_stress_GPa;
  Measured drop_stress_GPa;
  Measured resilience_GJ_m3;
  Measured toughness_GJ_m3;
  Measured fracture_strength_GPa;
  Measured plastic_strain;

  bool compression = false;
  /// In the curve's own strain.
  StrainRange fit_window = {kMissing, kMissing};
  /// Why values are empty, and what was set aside.
  std::vector<std::string> notes;

  /// For drawing: the curve as it was analysed, thinned, and the marked points on it.
  struct Drawing {
    std::vector<double> strain, stress_GPa;
    double slope_GPa = kMissing;
    double zero_strain = kMissing;  ///< Where the elastic line meets zero stress.
    double yield_strain = kMissing;
    double uts_strain = kMissing;
    double fracture_strain = kMissing;
  } drawing;
  CurveOptions options;
};

struct CurveProperty {
  std::string_view column;
  Measured CurveResult::*member;
};

inline constexpr std::array<CurveProperty, 10> kCurveProperties = {{
    {"youngs_modulus_GPa", &CurveResult::youngs_modulus_GPa},
    {"poisson_ratio", &CurveResult::poisson_ratio},
    {"yield_strength_GPa", &CurveResult::yield_strength_GPa},
    {"uts_GPa", &CurveResult::uts_GPa},
    {"flow_stress_GPa", &CurveResult::flow_stress_GPa},
    {"drop_stress_GPa", &CurveResult::drop_stress_GPa},
    {"resilience_GJ_m3", &CurveResult::resilience_GJ_m3},
    {"toughness_GJ_m3", &CurveResult::toughness_GJ_m3},
    {"fracture_strength_GPa", &CurveResult::fracture_strength_GPa},
    {"plastic_strain", &CurveResult::plastic_strain},
}};

/// A curve too short or too noisy to tell anything gives empty values and a note, not an error.
CurveResult analyse_curve(Curve curve, const CurveOptions& options = {});

}  // namespace glassforge::analysis
