#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/lab/pull.hpp"
#include "glassforge/lab/quench.hpp"

namespace glassforge::lab {

inline constexpr std::size_t kMostStudySamples = 100'000;
/// The plasticity paper's, for the coordination number.
inline constexpr double kPaperCutoff_A = 3.7;

/// A value that is fixed, or drawn anew for each sample.
struct Range {
  double low = 0;
  double high = low;
  /// Even in the logarithm.
  bool logarithmic = false;

  bool varies() const { return low != high; }
};

enum class Sampling : std::uint8_t { latin_hypercube, random };

/// Many samples, each quenched and pulled. docs/study.md explains the settings.
struct Study {
  /// A name, or a file's absolute path.
  std::string potential;
  /// If not empty, the potential must have it.
  std::string potential_sha256;
  std::uint64_t seed = kDefaultSeed;
  Sampling sampling = Sampling::latin_hypercube;
  /// The samples that the study began with, and those that each extension added. A batch is a Latin
  /// hypercube of its own.
  std::vector<std::size_t> batches;

  /// One for each sample; if there are none, compositions are drawn from the next two.
  std::vector<Composition> formulas;
  std::map<Element, Range> at_percent;
  std::optional<Element> balance;

  std::optional<Range> atoms, Lx_A, Ly_A, Lz_A;
  std::optional<Range> melt_temperature_K, melt_time_ps = Range{20};
  std::optional<Range> cooling_rate_K_per_s, cool_to_K, relax_time_ps = Range{20};
  HeatTreatment treatment;
  std::optional<Range> temperature_K, strain_rate_per_s, max_strain = Range{0.2};
  std::optional<Range> settle_time_ps = Range{10};
  std::optional<Range> timestep_fs;
  std::optional<Range> elastic_strain = Range{0.02};
  std::optional<Range> coordination_cutoff_A = Range{kPaperCutoff_A};

  std::size_t samples() const;
};

/// "small" takes about two minutes; "paper" is that of doi:10.1038/s41598-023-27644-x.
Study preset_study(std::string_view name);

/// All that decides one sample's result, apart from the potential.
struct StudySample {
  /// From 1.
  std::size_t number = 0;
  QuenchSettings quench;
  PullSettings pull;
  /// E and Poisson's ratio are fitted up to this strain.
  double elastic_strain = 0;
  double coordination_cutoff_A = 0;
};

/// A function of the study alone. Further batches leave the earlier samples as they are.
std::vector<StudySample> draw_samples(const Study& study);

/// The elements whose shares describe the samples: all but the balance.
std::vector<Element> described_elements(const Study& study);

/// The keys of the settings that are ranges, other than the composition.
std::vector<std::string> varied_settings(const Study& study);

/// "Cu_at_percent".
std::string share_column(Element element);
/// In at%, if the column is an element's share.
std::optional<double> share_in_column(const Composition& alloy, std::string_view column);

}  // namespace glassforge::lab
