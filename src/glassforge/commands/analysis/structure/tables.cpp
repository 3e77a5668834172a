#include <algorithm>
#include <numbers>

#include "glassforge/analysis/structure/structure_factor.hpp"
#include "glassforge/commands/analysis/structure/results.hpp"

namespace glassforge::commands {
namespace {

using VoronoiCounts = std::map<analysis::VoronoiIndex, std::size_t>;

// Scripts see no notes, so the rows themselves state how the cells were made.
void add_tessellation_columns(const StructureSurvey& survey, Table& table) {
  const std::size_t rows = table.rows();
  table.add_texts("radii_A", std::vector(rows, describe_radii(survey))).detail = true;
  table.add_numbers("edge_threshold_A", std::vector(rows, survey.settings.edge_threshold_A))
      .detail = true;
  table.add_numbers("face_threshold_A2", std::vector(rows, survey.settings.face_threshold_A2))
      .detail = true;
}

Table structure_summary_table(const StructureSurvey& survey) {
  std::vector<Cell> row = {{"atoms", survey.last.frame->size()}};
  for (const Cell& figure : frame_figures(survey.last)) {
    row.emplace_back(figure.name, survey.figure_means.at(figure.name).value());
  }
  for (const Cell& figure : strain_figures(survey.last)) row.push_back(figure);
  row.emplace_back("frames", survey.frames);
  Table table{.name = "summary"};
  table.add_row(row);
  add_tessellation_columns(survey, table);
  return table;
}

void add_voronoi_rows(const VoronoiCounts& counts, const std::vector<Cell>& start, Table& table) {
  std::vector<std::pair<analysis::VoronoiIndex, std::size_t>> rows(counts.begin(), counts.end());
  std::stable_sort(rows.begin(), rows.end(), [](auto& a, auto& b) { return a.second > b.second; });
  double cells = 0;
  for (const auto& row : rows) cells += row.second;
  for (const auto& [index, count] : rows) {
    std::vector<Cell> row = start;
    for (std::size_t at = 0; at < index.size(); ++at) {
      row.emplace_back(fmt::format("n{}", at + 3), index[at]);
    }
    row.emplace_back("count", count);
    row.emplace_back("fraction", count / cells);
    table.add_row(row);
  }
}

Table voronoi_table(const StructureSurvey& survey) {
  VoronoiCounts all;
  for (const AtomKind& kind : survey.kinds) {
    for (const auto& [index, count] : kind.voronoi_counts) all[index] += count;
  }
  Table table{.name = "voronoi"};
  add_voronoi_rows(all, {}, table);
  return table;
}

Table voronoi_by_element_table(const StructureSurvey& survey) {
  Table table{.name = "voronoi-by-element"};
  for (const AtomKind& kind : survey.kinds) {
    add_voronoi_rows(kind.voronoi_counts, {{"element", kind.name}}, table);
  }
  return table;
}

Table structure_elements_table(const StructureSurvey& survey) {
  double atoms = 0;
  for (const AtomKind& kind : survey.kinds) atoms += kind.atoms;
  Table table{.name = "elements"};
  for (const AtomKind& kind : survey.kinds) {
    const auto found = kind.voronoi_counts.find(analysis::kIcosahedron);
    const double icosahedra = found == kind.voronoi_counts.end() ? 0 : found->second;
    table.add_row({{"element", kind.name},
                   {"atomic_percent", 100 * kind.atoms / atoms},
                   {"coordination_number", kind.neighbours.value()},
                   {"voronoi_volume_A3", kind.volume_A3.value()},
                   {"voronoi_faces", kind.faces.value()},
                   {"five_fold_symmetry", kind.five_fold_symmetry.value()},
                   {"icosahedral_fraction", icosahedra / kind.atoms},
                   {"crystalline_fraction", kind.crystalline.value()}});
  }
  add_tessellation_columns(survey, table);
  return table;
}

Table coordination_table(const StructureSurvey& survey) {
  Table table{.name = "coordination"};
  for (const AtomKind& centre : survey.kinds) {
    for (std::size_t other = 0; other < survey.kinds.size(); ++other) {
      table.add_row({{"centre", centre.name},
                     {"neighbour", survey.kinds[other].name},
                     {"coordination_number", centre.neighbours_of_kind[other].value()},
                     {"warren_cowley", centre.warren_cowley[other].value()},
                     {"cutoff_A", survey.figure_means.at("cutoff_A").value()}});
    }
  }
  return table;
}

template <typename Values>
void add_partial_columns(const StructureSurvey& survey, char letter, Values values, Table& table) {
  for (std::size_t a = 0; a < survey.kinds.size(); ++a) {
    for (std::size_t b = a; b < survey.kinds.size(); ++b) {
      table.add_numbers(fmt::format("{}_{}_{}", letter, survey.kinds[a].name, survey.kinds[b].name),
                        values(a, b));
    }
  }
}

Table rdf_table(const StructureSurvey& survey) {
  const analysis::RadialDistribution& rdf = survey.rdf;
  Table table{.name = "rdf"};
  std::vector<double>& radii = table.add_numbers("r_A").numbers;
  for (std::size_t bin = 0; bin < rdf.bins(); ++bin) {
    radii.push_back(std::round(rdf.radius_A(bin) * 1e9) / 1e9);
  }
  table.add_numbers("g", rdf.total());
  add_partial_columns(
      survey, 'g', [&](auto a, auto b) { return rdf.partial(a, b); }, table);
  return table;
}

Table structure_factor_table(const StructureSurvey& survey) {
  constexpr double kCopperKAlpha_A = 1.5406;
  const auto factor = analysis::structure_factor(survey.rdf, survey.species());
  Table table{.name = "structure-factor"};
  table.add_numbers("q_per_A", factor.q_per_A);
  table.add_numbers("S", factor.total);
  table.add_numbers("S_xray", factor.xray);
  add_partial_columns(
      survey, 'S', [&](auto a, auto b) { return factor.partials[analysis::type_pair_index(a, b)]; },
      table);
  std::vector<double>& angles = table.add_numbers("two_theta_CuKa_deg").numbers;
  for (const double q : factor.q_per_A) {
    const double sine = q * kCopperKAlpha_A / (4 * std::numbers::pi);
    angles.push_back(sine <= 1 ? 360 / std::numbers::pi * std::asin(sine) : kMissing);
  }
  return table;
}

Table self_motion_table(const StructureSurvey& survey, const analysis::SelfMotion& motion) {
  const std::vector<analysis::MotionOverLag> lags = motion.lags();
  const LagScale scale = lag_scale(survey, lags);
  Table table{.name = "dynamics"};
  for (std::size_t at = 0; at < lags.size(); ++at) {
    const analysis::MotionOverLag& lag = lags[at];
    std::vector<Cell> row = {
        {"lag_frames", lag.frames},
        lag.steps ? Cell("lag_steps", *lag.steps) : Cell("lag_steps", kMissing),
        {"lag_ps", scale.unit == "ps" ? scale.values[at] : kMissing},
        {"msd_A2", lag.msd_A2.back()},
        {"self_scattering", lag.self_scattering.back()}};
    for (std::size_t kind = 0; kind < survey.kinds.size(); ++kind) {
      row.emplace_back(fmt::format("msd_{}_A2", survey.kinds[kind].name), lag.msd_A2[kind]);
      row.emplace_back("self_scattering_" + survey.kinds[kind].name, lag.self_scattering[kind]);
    }
    row.emplace_back("drift_A2", lag.drift_A2);
    row.emplace_back("origins", lag.origins);
    row.emplace_back("q_per_A", motion.q_per_A());
    table.add_row(row);
  }
  for (Column& column : table.columns) {
    column.detail = column.name.starts_with("self_scattering_") || column.name == "q_per_A";
  }
  return table;
}

Table structure_atoms_table(const SurveyedFrame& surveyed) {
  const atoms::Frame& frame = *surveyed.frame;
  Table table{.name = "atoms"};
  table.add_integers("id", {frame.ids.begin(), frame.ids.end()});
  std::vector<std::string>& elements = table.add_texts("element").texts;
  for (const std::uint16_t type : frame.types) elements.push_back(frame.type_name(type));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::vector<double>& coordinates = table.add_numbers(fmt::format("{}_A", "xyz"[axis])).numbers;
    for (const atoms::Vec3& position : frame.positions) coordinates.push_back(position[axis]);
  }
  Table results = per_atom_results(surveyed);
  for (Column& column : results.columns) table.columns.push_back(std::move(column));
  return table;
}

}  // namespace

Table per_atom_results(const SurveyedFrame& surveyed) {
  const auto& [number, frame, by_kind, voronoi, shell, order, strain, pairs] = surveyed;
  Table table;
  table.add_integers("coordination",
                     shell ? shell->per_atom : std::vector(frame->size(), kMissing));
  const auto of_cells = [&cells = voronoi.value().cells](auto value) {
    std::vector<double> values(cells.size());
    std::transform(cells.begin(), cells.end(), values.begin(), value);
    return values;
  };
  table.add_numbers("voronoi_volume_A3", of_cells([](auto& cell) { return cell.volume_A3; }));
  table.add_integers("voronoi_faces", of_cells([](auto& cell) { return cell.faces; }));
  for (std::size_t at = 0; at < analysis::kIcosahedron.size(); ++at) {
    table.add_integers(fmt::format("n{}", at + 3),
                       of_cells([at](auto& cell) { return cell.index[at]; }));
  }
  table.add_numbers("five_fold_symmetry",
                    of_cells([](auto& cell) { return cell.five_fold_symmetry(); }));
  if (order) {
    table.add_numbers("q6", order->q6);
    table.add_integers("crystalline", order->crystalline);
  }
  if (strain) {
    table.add_numbers("shear_strain", strain->shear_strain);
    table.add_numbers("d2min_A2", strain->d2min_A2);
  }
  return table;
}

LagScale lag_scale(const StructureSurvey& survey,
                   const std::vector<analysis::MotionOverLag>& lags) {
  const auto& timestep_fs = survey.settings.timestep_fs;
  const bool has_steps = lags.back().steps.value_or(0) != 0;
  const bool uses_timestep = has_steps && timestep_fs;
  const bool has_times = lags.back().time_fs.value_or(0) != 0;
  LagScale scale{.unit = uses_timestep || has_times ? "ps" : has_steps ? "steps" : "frames"};
  for (const analysis::MotionOverLag& lag : lags) {
    const double steps = lag.steps ? static_cast<double>(*lag.steps) : kMissing;
    scale.values.push_back(uses_timestep ? steps * timestep_fs.value_or(0) / 1000
                           : has_times   ? lag.time_fs.value_or(kMissing) / 1000
                           : has_steps   ? steps
                                         : lag.frames);
  }
  return scale;
}

std::vector<Table> structure_tables(const StructureSurvey& survey) {
  const StructureSettings& settings = survey.settings;
  std::vector<Table> tables;
  if (settings.gives("summary")) tables.push_back(structure_summary_table(survey));
  if (settings.gives("elements")) tables.push_back(structure_elements_table(survey));
  if (settings.gives("coordination")) tables.push_back(coordination_table(survey));
  if (settings.gives("voronoi")) tables.push_back(voronoi_table(survey));
  if (settings.gives("voronoi-by-element")) tables.push_back(voronoi_by_element_table(survey));
  if (settings.gives("rdf")) tables.push_back(rdf_table(survey));
  if (settings.gives("structure-factor")) tables.push_back(structure_factor_table(survey));
  if (survey.motion) tables.push_back(self_motion_table(survey, *survey.motion));
  if (settings.table == "frames" || (settings.everything && survey.frames > 1)) {
    tables.push_back(survey.frame_rows);
  }
  // A page has no room for every atom.
  if (settings.table == "atoms") tables.push_back(structure_atoms_table(survey.last));
  return tables;
}

}  // namespace glassforge::commands
