#include "glassforge/commands/analysis/structure/survey.hpp"

#include <algorithm>

#include "glassforge/analysis/structure/structure_factor.hpp"

namespace glassforge::commands {
namespace {

std::string box_strain_name(std::size_t axis) { return fmt::format("box_strain_{}", "xyz"[axis]); }

}  // namespace

std::vector<Cell> frame_figures(const SurveyedFrame& surveyed) {
  const auto& [number, frame, by_kind, voronoi, shell, order, strain, pairs] = surveyed;
  return {{"density_g_cm3", frame->density_g_cm3()},
          {"coordination_number", shell ? shell->mean : kMissing},
          {"five_fold_symmetry", voronoi ? voronoi->five_fold_symmetry : kMissing},
          {"icosahedral_fraction", voronoi ? voronoi->icosahedral_fraction : kMissing},
          {"crystalline_fraction", order ? order->fraction : kMissing},
          {"volume_per_atom_A3", frame->box.volume() / frame->size()},
          {"cutoff_A", shell ? shell->cutoff_A : kMissing}};
}

std::vector<Cell> strain_figures(const SurveyedFrame& surveyed) {
  if (!surveyed.strain) return {};
  return {{"shear_strain", surveyed.strain->mean_shear_strain},
          {"d2min_A2", surveyed.strain->mean_d2min_A2},
          {"localisation", surveyed.strain->localisation}};
}

StructureSurvey::StructureSurvey(StructureSettings chosen,
                                 std::shared_ptr<const atoms::Frame> reference_frame,
                                 const Context& context)
    : settings(std::move(chosen)),
      reference(std::move(reference_frame)),
      rdf(settings.rdf_range_A, settings.rdf_bin_A) {
  if (!reference) return;
  const auto cutoff =
      settings.cutoff_A ? settings.cutoff_A : analysis::first_shell_cutoff(*reference, context);
  if (!cutoff) refuse("the reference has no clear first shell of neighbours; give --cutoff");
  strain_cutoff_A = *cutoff;
}

std::vector<atoms::Species> StructureSurvey::species() const {
  std::vector<atoms::Species> all(kinds.size());
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) all[kind] = kinds[kind].species;
  return all;
}

atoms::Vec3 StructureSurvey::box_strain() const {
  atoms::Vec3 strain;
  for (std::size_t axis = 0; axis < 3; ++axis)
    strain[axis] = last.frame->box.lengths[axis] / unstrained_lengths_[axis] - 1;
  return strain;
}

std::size_t StructureSurvey::main_axis() const {
  const atoms::Vec3 strain = box_strain();
  return std::max({0, 1, 2},
                  [&](int a, int b) { return std::abs(strain[a]) < std::abs(strain[b]); });
}

// A quench keeps the box's shape, and a barostat changes it to and fro.
const Column* StructureSurvey::pulled_strain() const {
  constexpr double kLeastChangeOfShape = 0.01, kMostSetback = 0.1;
  const atoms::Vec3 strain = box_strain();
  const auto [least, most] = std::minmax({strain.x, strain.y, strain.z});
  const Column* column = frame_rows.find(box_strain_name(main_axis()));
  if (column == nullptr || most - least < kLeastChangeOfShape) return nullptr;
  const std::vector<double>& values = column->numbers;
  const auto falls_back = [&](double before, double after) {
    return (before - after) / values.back() > kMostSetback;
  };
  return std::adjacent_find(values.begin(), values.end(), falls_back) == values.end() ? column
                                                                                      : nullptr;
}

void StructureSurvey::sort_into_kinds(SurveyedFrame& surveyed) {
  const atoms::Frame& frame = *surveyed.frame;
  const std::vector<std::size_t> counts = frame.type_counts();
  std::vector<std::uint16_t> kind_of(counts.size());
  bool renumbered = false;
  for (std::size_t type = 0; type < counts.size(); ++type) {
    if (counts[type] == 0) continue;
    const std::string name = frame.type_name(type);
    const bool radical = settings.voronoi && settings.radii.is_radical();
    const double radius_A = radical ? settings.radii.radius_A(frame, type) : 0;
    auto kind = std::find_if(kinds.begin(), kinds.end(), [&](auto& k) { return k.name == name; });
    if (kind == kinds.end()) kind = kinds.insert(kind, {name, frame.species[type], radius_A});
    if (kind->radius_A != radius_A) refuse("--radii gives {} two radii", name);
    kind_of[type] = kind - kinds.begin();
    renumbered = renumbered || kind_of[type] != type;
  }
  surveyed.by_kind = surveyed.frame;
  if (!renumbered && frame.species.size() == kinds.size()) return;
  auto by_kind = std::make_shared<atoms::Frame>(frame);
  by_kind->species = species();
  for (std::uint16_t& type : by_kind->types) type = kind_of[type];
  surveyed.by_kind = std::move(by_kind);
}

void StructureSurvey::measure(SurveyedFrame& surveyed, const Context& context) const {
  const atoms::Frame& frame = *surveyed.by_kind;
  if (reference && settings.crystallinity) {
    surveyed.strain =
        analysis::atomic_strain(*reference, *surveyed.frame, strain_cutoff_A, context);
  }
  if (settings.voronoi) {
    analysis::VoronoiOptions options{.edge_threshold_A = settings.edge_threshold_A,
                                     .face_threshold_A2 = settings.face_threshold_A2};
    for (std::size_t kind = 0; settings.radii.is_radical() && kind < frame.species.size(); ++kind) {
      options.radii_A.push_back(kinds[kind].radius_A);
    }
    surveyed.voronoi = analysis::voronoi(frame, options, context);
  }
  if (settings.coordination) {
    const auto cutoff =
        settings.cutoff_A ? settings.cutoff_A : analysis::first_shell_cutoff(frame, context);
    if (cutoff) surveyed.coordination = analysis::coordination(frame, *cutoff, context);
  }
  if (settings.rdf)
    surveyed.rdf.emplace(settings.rdf_range_A, settings.rdf_bin_A).add(frame, context);
  if (settings.crystallinity) surveyed.crystallinity = analysis::crystallinity(frame, context);
}

void StructureSurvey::add_to_kinds(const SurveyedFrame& surveyed) {
  const auto& [number, original, frame, voronoi, shell, order, strain, pairs] = surveyed;
  for (std::size_t atom = 0; atom < frame->size(); ++atom) {
    AtomKind& kind = kinds[frame->types[atom]];
    ++kind.atoms;
    if (shell) kind.neighbours.add(shell->per_atom[atom]);
    if (order) kind.crystalline.add(order->crystalline[atom]);
    if (!voronoi) continue;
    const analysis::VoronoiCell& cell = voronoi->cells[atom];
    ++kind.voronoi_counts[cell.index];
    kind.volume_A3.add(cell.volume_A3);
    kind.faces.add(cell.faces);
    kind.five_fold_symmetry.add(cell.five_fold_symmetry());
  }
  for (AtomKind& kind : kinds) {
    kind.neighbours_of_kind.resize(kinds.size());
    kind.warren_cowley.resize(kinds.size());
  }
  for (std::size_t a = 0; shell && a < shell->by_types.size(); ++a) {
    for (std::size_t b = 0; b < shell->by_types.size(); ++b) {
      kinds[a].neighbours_of_kind[b].add(shell->by_types[a][b]);
      kinds[a].warren_cowley[b].add(shell->warren_cowley[a][b]);
    }
  }
}

void StructureSurvey::add_motion(const SurveyedFrame& surveyed, const Context& context) {
  const auto main_peak = [&] {
    analysis::RadialDistribution first(kStructureFactorRange_A, 0.05);
    first.add(*surveyed.by_kind, context);
    return analysis::structure_factor(first, surveyed.by_kind->species).main_peak_per_A();
  };
  try {
    if (!motion) {
      motion.emplace(settings.q_per_A ? *settings.q_per_A : main_peak());
      motion->add(last.by_kind);
    }
    motion->add(surveyed.by_kind);
  } catch (const InputError& error) {
    if (settings.table == "dynamics") throw;
    motion.reset();
    motion_failure = error.what();
  }
}

void StructureSurvey::add(SurveyedFrame surveyed, const Context& context) {
  if (surveyed.rdf) rdf.add(*surveyed.rdf);
  if (settings.gives("dynamics") && frames > 0 && motion_failure.empty()) {
    add_motion(surveyed, context);
  }
  add_to_kinds(surveyed);
  last = std::move(surveyed);
  const atoms::Frame& frame = *last.frame;
  if (frames++ == 0) unstrained_lengths_ = (reference ? *reference : frame).box.lengths;

  std::vector<Cell> row = {{"frame", last.number}};
  if (frame.step) row.emplace_back("step", *frame.step);
  row.emplace_back("atoms", frame.size());
  for (const Cell& figure : frame_figures(last)) {
    figure_means[figure.name].add(figure.number);
    row.push_back(figure);
  }
  const atoms::Vec3 strained = box_strain();
  for (std::size_t axis = 0; axis < 3; ++axis)
    row.emplace_back(box_strain_name(axis), strained[axis]);
  for (const Cell& figure : strain_figures(last)) row.push_back(figure);
  if (settings.gives("frames")) frame_rows.add_row(row);
}

}  // namespace glassforge::commands
