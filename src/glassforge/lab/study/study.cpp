#include "glassforge/lab/study/study.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "glassforge/core/random.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/lab/melt.hpp"
#include "glassforge/lab/study/study_settings.hpp"

namespace glassforge::lab {
namespace {

/// Each variable has random streams of its own, so that it does not move when another is changed.
class ConditionDraws {
 public:
  explicit ConditionDraws(const Study& study) : study_(study) {}

  double value(const std::string& variable, const Range& range, std::size_t sample) {
    if (!range.varies()) return range.low;
    auto [entry, is_new] = shares_.try_emplace(variable);
    if (is_new) entry->second = draw_shares(variable);
    const double share = entry->second[sample];
    const double exact = range.logarithmic ? range.low * std::pow(range.high / range.low, share)
                                           : std::lerp(range.low, range.high, share);
    // Seven digits are the same with every mathematics library.
    const double rounded = parse_number(fmt::format("{:.7g}", exact)).value_or(exact);
    return std::clamp(rounded, range.low, range.high);
  }

 private:
  std::vector<double> draw_shares(const std::string& variable) const {
    std::vector<double> shares;
    for (const std::size_t batch : study_.batches) {
      std::vector<std::size_t> strata(batch);
      std::iota(strata.begin(), strata.end(), 0);
      Random(study_.seed, ("strata of " + variable).c_str(), shares.size()).shuffle(strata);
      for (const std::size_t stratum : strata) {
        const double within = Random(study_.seed, variable.c_str(), shares.size()).uniform();
        shares.push_back(study_.sampling == Sampling::random ? within : (stratum + within) / batch);
      }
    }
    return shares;
  }

  const Study& study_;
  std::map<std::string, std::vector<double>> shares_;
};

Composition draw_composition(const Study& study, ConditionDraws& draws, std::size_t sample) {
  if (!study.formulas.empty()) return study.formulas.at(sample);
  std::vector<Component> amounts;
  double rest = 100;
  for (const auto& [element, range] : study.at_percent) {
    amounts.push_back({element, draws.value(std::string(element.symbol()), range, sample)});
    rest -= amounts.back().fraction;
  }
  if (study.balance) amounts.push_back({*study.balance, std::max(rest, 0.0)});
  return Composition(amounts);
}

/// A range that starts at zero may draw less than one atom of an element.
Composition without_traces(const QuenchSettings& quench) {
  const atoms::Vec3 box = quench.box_A.value_or(atoms::Vec3{});
  const double count = quench.box_A
                           ? box.x * box.y * box.z / estimated_atomic_volume_A3(quench.composition)
                           : static_cast<double>(quench.atoms);
  std::vector<Component> kept;
  for (const Component& part : quench.composition) {
    if (kept.empty() || part.fraction * count >= 1) kept.push_back(part);
  }
  return Composition(kept);
}

StudySample draw_sample(const Study& study, ConditionDraws& draws, std::size_t index) {
  StudySample sample{.number = index + 1,
                     .quench = {.composition = draw_composition(study, draws, index)}};
  const auto draw = [&](const char* variable, const std::optional<Range>& range, auto& value) {
    if (range) value = draws.value(variable, *range, index);
  };
  QuenchSettings& quench = sample.quench;
  PullSettings& pull = sample.pull;

  double count = 0;
  atoms::Vec3 box;
  draw("atoms", study.atoms, count);
  draw("Lx_A", study.Lx_A, box.x);
  draw("Ly_A", study.Ly_A, box.y);
  draw("Lz_A", study.Lz_A, box.z);
  quench.atoms = static_cast<std::size_t>(std::round(count));
  if (!study.atoms) quench.box_A = box;
  if (study.formulas.empty()) quench.composition = without_traces(quench);

  draw("melt_temperature_K", study.melt_temperature_K, quench.melt_temperature_K);
  draw("melt_time_ps", study.melt_time_ps, quench.melt_time_ps);
  draw("cooling_rate_K_per_s", study.cooling_rate_K_per_s, quench.cooling_rate_K_per_s);
  draw("cool_to_K", study.cool_to_K, quench.cool_to_K);
  draw("relax_time_ps", study.relax_time_ps, quench.relax_time_ps);
  draw("temperature_K", study.temperature_K, quench.temperature_K);
  draw("timestep_fs", study.timestep_fs, quench.timestep_fs);
  quench.treatment = study.treatment;
  // Short enough to type, and to survive a spreadsheet.
  quench.seed = Random(study.seed, "sample seed", index).bits() >> 33;

  draw("strain_rate_per_s", study.strain_rate_per_s, pull.strain_rate_per_s);
  draw("max_strain", study.max_strain, pull.max_strain);
  draw("settle_time_ps", study.settle_time_ps, pull.relax_time_ps);
  pull.temperature_K = quench.temperature_K;
  pull.timestep_fs = quench.timestep_fs;
  pull.seed = quench.seed;

  draw("elastic_strain", study.elastic_strain, sample.elastic_strain);
  draw("coordination_cutoff_A", study.coordination_cutoff_A, sample.coordination_cutoff_A);
  return sample;
}

}  // namespace

std::size_t Study::samples() const { return std::reduce(batches.begin(), batches.end()); }

Study preset_study(std::string_view name) {
  Study study{.at_percent = {{parse_element("Cu"), {36, 64}}},
              .balance = parse_element("Zr"),
              .temperature_K = Range{50, 300}};
  if (name == "paper") {
    study.potential = "sheng-zr-cu";
    study.sampling = Sampling::random;
    study.batches = {100};
    study.Lx_A = {162, 259};
    study.Ly_A = {64.8, 97.2};
    study.Lz_A = {16.2, 48.6};
    study.melt_temperature_K = Range{2500};
    study.melt_time_ps = Range{10'000};
    study.cooling_rate_K_per_s = {1e10, 1e11};
    study.cool_to_K = Range{50};
    study.relax_time_ps = Range{1000};
    study.strain_rate_per_s = Range{1e8};
    study.timestep_fs = Range{1};
    return study;
  }
  study.potential = "zhou2004";
  study.batches = {24};
  study.atoms = Range{1000};
  study.melt_time_ps = Range{10};
  study.cooling_rate_K_per_s = {2e13, 5e13};
  study.relax_time_ps = Range{10};
  study.strain_rate_per_s = Range{5e9};
  study.settle_time_ps = Range{5};
  return study;
}

std::vector<StudySample> draw_samples(const Study& study) {
  ConditionDraws draws(study);
  std::vector<StudySample> samples;
  for (std::size_t index = 0, count = study.samples(); index < count; ++index) {
    samples.push_back(draw_sample(study, draws, index));
  }
  return samples;
}

std::vector<Element> described_elements(const Study& study) {
  std::set<Element> elements;
  for (const auto& [element, range] : study.at_percent) elements.insert(element);
  for (const Composition& formula : study.formulas) {
    for (const Component& part : formula) elements.insert(part.element);
  }
  return {elements.begin(), elements.end()};
}

std::vector<std::string> varied_settings(const Study& study) {
  std::vector<std::string> keys;
  for (const StudySetting& setting : kStudySettings) {
    if ((study.*setting.member).value_or(Range{}).varies()) keys.emplace_back(setting.key);
  }
  return keys;
}

std::string share_column(Element element) { return fmt::format("{}_at_percent", element.symbol()); }

std::optional<double> share_in_column(const Composition& alloy, std::string_view column) {
  const std::optional<Element> element = find_element(column.substr(0, column.find('_')));
  if (!element || column != share_column(*element)) return {};
  return 100 * alloy.fraction(*element);
}

}  // namespace glassforge::lab
