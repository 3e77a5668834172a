#include <algorithm>

#include "glassforge/commands/analysis/structure/results.hpp"
#include "glassforge/core/table_output.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {
namespace {

std::string describe_relaxation(const StructureSurvey& survey, const analysis::SelfMotion& motion) {
  // The usual demand of an equilibrated melt.
  constexpr double kEnoughRelaxations = 10;
  const std::vector<analysis::MotionOverLag> lags = motion.lags();
  const LagScale scale = lag_scale(survey, lags);
  const std::string start =
      fmt::format("The self-intermediate scattering function at q = {:g} per Å", motion.q_per_A());
  const auto relaxation = analysis::relaxation_interval(lags, scale.values);
  if (!relaxation) {
    return start + " stays above 1/e: the sample is solid, or a melt that has not equilibrated.";
  }
  const double relaxations = scale.values.back() / *relaxation;
  if (*relaxation <= scale.values[1]) {
    return fmt::format(
        "{} falls to 1/e within one frame: the sample is a melt, and the run lasts "
        "at least {} relaxation times.",
        start, lags.back().frames);
  }
  return fmt::format(
      "{} falls to 1/e in {} {}. The run lasts {} such times, {} a melt to "
      "equilibrate.",
      start, format_rounded(*relaxation, 2), scale.unit, format_rounded(relaxations, 2),
      relaxations >= kEnoughRelaxations ? "enough for" : "too few for");
}

void note_empty_cells(const StructureSurvey& survey, std::vector<std::string>& notes) {
  const StructureSettings& settings = survey.settings;
  if (std::any_of(survey.kinds.begin(), survey.kinds.end(),
                  [](const AtomKind& kind) { return kind.species.symbol.empty(); })) {
    notes.emplace_back(
        "The file does not tell every type's element, which the density and X-ray weights need; "
        "list them in type order, as in --types Cu,Zr.");
  }
  const std::size_t without = survey.frames - survey.figure_means.at("cutoff_A").count();
  if (settings.coordination && without > 0) {
    notes.push_back(
        fmt::format("g(r) has no clear first minimum in {} of {} frames, which give no "
                    "coordination; set one with --cutoff.",
                    without, survey.frames));
  }
  if (!survey.motion_failure.empty()) {
    notes.push_back(fmt::format("The atoms' motion is left out: {}.", survey.motion_failure));
  }
  if (const auto& voronoi = survey.last.voronoi) {
    const auto empty = std::count_if(voronoi->cells.begin(), voronoi->cells.end(),
                                     [](const auto& cell) { return cell.volume_A3 == 0; });
    if (empty > 0) {
      notes.push_back(
          fmt::format("{} atoms have no cell with these radii, and count as <0,0,0,0>.", empty));
    }
  }
}

}  // namespace

std::string describe_radii(const StructureSurvey& survey) {
  if (!survey.settings.radii.is_radical()) return "none";
  std::vector<std::string> radii;
  radii.reserve(survey.kinds.size());
  for (const AtomKind& kind : survey.kinds) {
    radii.push_back(fmt::format("{}={}", kind.name, kind.radius_A));
  }
  return join(radii, " ");
}

std::string describe_tessellation(const StructureSurvey& survey) {
  const StructureSettings& settings = survey.settings;
  return fmt::format("Voronoi cells are {}; edge threshold {} Å, face threshold {} Å².",
                     settings.radii.is_radical()
                         ? fmt::format("radical, with radii {} Å", describe_radii(survey))
                         : "plain, without radii",
                     settings.edge_threshold_A, settings.face_threshold_A2);
}

std::vector<std::string> structure_notes(const StructureSurvey& survey) {
  const StructureSettings& settings = survey.settings;
  const atoms::Frame& frame = *survey.last.frame;
  std::vector<std::string> notes;
  if (settings.table == "atoms" && survey.last.number > 1) {
    notes.push_back(fmt::format("The atoms are those of frame {}.", survey.last.number));
  } else if (survey.frames > 1 && settings.table != "frames" && settings.table != "dynamics") {
    notes.push_back(fmt::format("Results are over {} frames{}; --frames chooses among them.",
                                survey.frames,
                                survey.last.strain ? ", the strain of the last" : ""));
  }
  if (settings.voronoi) notes.push_back(describe_tessellation(survey));
  if (survey.last.strain) {
    notes.push_back(fmt::format("Strain is fitted to neighbours within {:.3g} Å in the reference.",
                                survey.strain_cutoff_A));
  }
  if (survey.motion && survey.pulled_strain() == nullptr)
    notes.push_back(describe_relaxation(survey, *survey.motion));
  if (!frame.has_own_ids && (survey.motion || survey.last.strain)) {
    notes.emplace_back("The dump has no ids, so each row is taken to be the same atom throughout.");
  }
  // Diamond, the densest packing of atoms, has 5.7.
  constexpr double kLeastVolumeEach_A3 = 3;
  if (const double each = frame.box.volume() / frame.size(); each < kLeastVolumeEach_A3) {
    notes.push_back(fmt::format(
        "Each atom has only {:.2g} Å³; the file's lengths are probably not in Å.", each));
  }
  if (!frame.box.is_periodic()) {
    notes.emplace_back(
        "The box is not periodic on every axis. Density, g(r) and the outermost Voronoi cells "
        "take in any vacuum inside it.");
  }
  note_empty_cells(survey, notes);
  return notes;
}

}  // namespace glassforge::commands
