#include "glassforge/lab/study/study_plan.hpp"

#include <algorithm>
#include <set>

#include "glassforge/core/text.hpp"
#include "glassforge/lab/melt.hpp"
#include "glassforge/md/potentials/potential_library.hpp"

namespace glassforge::lab {
namespace {

/// Less than this is over before a trial would have paid.
constexpr double kFewestTimedAtomSteps = 2e7;
constexpr std::size_t kMostTrialAtoms = 4000;

bool is_download(const std::string& potential) {
  const md::NamedPotential* named = md::find_named_potential(potential);
  return named != nullptr && named->file.has_value();
}

/// Enough to count a sample's steps and to name its potential.
md::Potential potential_without_tables(const Study& study,
                                       const std::vector<std::string>& symbols) {
  md::Potential potential{
      .name = study.potential, .checksum = study.potential_sha256, .symbols = symbols};
  for (const std::string& symbol : symbols)
    potential.masses_amu.push_back(parse_element(symbol).mass_amu());
  return potential;
}

double trial_speed(const PlannedSample& sample) {
  QuenchSettings settings = sample.quench;
  settings.box_A.reset();
  settings.atoms = std::min(sample.quench_cost.atoms, kMostTrialAtoms);
  Quench trial(settings, *sample.potential);
  return measure_speed(*md::make_engine(*sample.potential), trial);
}

}  // namespace

StudyPlan::StudyPlan(Study study, Monitor& monitor, bool to_run)
    : study_(std::move(study)), to_run_(to_run) {
  const std::vector<std::string> covered = md::potential_symbols(study_.potential);
  for (StudySample& drawn : draw_samples(study_)) {
    samples_.push_back({std::move(drawn)});
    plan_sample(samples_.back(), covered, monitor);
  }
  if (potentials_.empty()) {
    const Composition& first = samples_.front().quench.composition;
    refuse("the potential {} has only {}, and so covers none of the study's alloys, such as {}. {}",
           study_.potential, join(covered), first.formula(),
           md::describe_fitting_potentials(symbols_of(first)));
  }
  const std::string& checksum = potentials_.begin()->second.checksum;
  if (!study_.potential_sha256.empty() && study_.potential_sha256 != checksum) {
    refuse("the potential {} has the SHA-256 {}, and the study was made with {}; use that one",
           study_.potential, checksum, excerpt(study_.potential_sha256));
  }
  study_.potential_sha256 = checksum;
}

void StudyPlan::plan_sample(PlannedSample& sample, const std::vector<std::string>& covered,
                            Monitor& monitor) {
  const std::vector<std::string> symbols = symbols_of(sample.quench.composition);
  for (const std::string& symbol : symbols) {
    if (std::count(covered.begin(), covered.end(), symbol) == 0) sample.uncovered.push_back(symbol);
  }
  if (!sample.uncovered.empty()) return;
  if (!potentials_.contains(symbols)) {
    potentials_[symbols] = !to_run_ && is_download(study_.potential)
                               ? potential_without_tables(study_, symbols)
                               : md::load_potential(study_.potential, symbols, monitor);
  }
  sample.potential = &potentials_[symbols];
  try {
    sample.quench_cost = cost_of(sample.quench, *sample.potential);
    const std::size_t count = sample.quench_cost.atoms;
    sample.pull_cost = cost_of(sample.pull, *sample.potential, count,
                               count * estimated_atomic_volume_A3(sample.quench.composition));
  } catch (const InputError& error) {
    refuse("sample {} of the study: {}", sample.number, error.what());
  }
}

std::vector<std::string> StudyPlan::warnings() const {
  std::set<std::string> caveats;
  for (const auto& [symbols, potential] : potentials_) {
    if (!potential.caveat.empty()) caveats.insert(potential.caveat);
  }
  std::vector<std::string> warnings(caveats.begin(), caveats.end());
  std::set<std::string> listed;
  std::string lines;
  for (const PlannedSample& sample : samples_) {
    if (sample.potential != nullptr) continue;
    const std::string formula = sample.quench.composition.formula();
    if (!listed.insert(formula).second) continue;
    lines += fmt::format("\n  {} (no {})", formula, join(sample.uncovered));
  }
  if (!lines.empty()) {
    warnings.push_back(
        fmt::format("The potential {} does not cover these alloys, which are left out:{}",
                    study_.potential, lines));
  }
  return warnings;
}

std::string describe_cost(const SampleList& samples, double atom_steps, int cores) {
  if (samples.empty()) return "No sample is left to run.";
  const auto [smallest, largest] = std::minmax_element(
      samples.begin(), samples.end(),
      [](const auto* a, const auto* b) { return a->quench_cost.atoms < b->quench_cost.atoms; });
  const std::size_t fewest = (*smallest)->quench_cost.atoms;
  const std::size_t most = (*largest)->quench_cost.atoms;
  std::string text = fmt::format(
      "To run: {} sample{} of {}{} atoms, {:.2g} atom-steps, with up to {:.0f} MB of memory each.",
      samples.size(), samples.size() == 1 ? "" : "s", fewest,
      most > fewest ? fmt::format(" to {}", most) : "", atom_steps,
      std::ceil((*largest)->memory_bytes() / 1e6));
  if (atom_steps < kFewestTimedAtomSteps) return text;
  try {
    const double seconds = atom_steps / trial_speed(**largest);
    text += fmt::format("\nThat is about {} on one core of this machine's CPU",
                        format_duration(seconds));
    if (cores > 1) text += fmt::format(", or {} on {}", format_duration(seconds / cores), cores);
    return text + '.';
  } catch (const Error& error) {
    // One bad sample must not stop the rest, so its own run is left to record the failure.
    return text + fmt::format("\nThe time is unknown, since a trial failed: {}", error.what());
  }
}

}  // namespace glassforge::lab
