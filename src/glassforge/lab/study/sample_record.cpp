#include "glassforge/lab/study/sample_record.hpp"

#include <nlohmann/json.hpp>

#include "glassforge/analysis/coordination.hpp"
#include "glassforge/analysis/voronoi.hpp"
#include "glassforge/atoms/frame_files.hpp"
#include "glassforge/core/sheet.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/lab/melt.hpp"
#include "glassforge/lab/study/study_settings.hpp"

namespace glassforge::lab {
namespace {

nlohmann::json quench_results(const Path& folder) {
  return nlohmann::json::parse(read_file(folder / "quench" / "run.json")).at("results");
}

void add_structure(SampleRecord& record, const atoms::Frame& glass, double cutoff_A) {
  for (const auto& [element, fraction] : composition_of(glass)) {
    record.values[fmt::format("{}_at_percent", element.symbol())] = 100 * fraction;
  }
  record.values["coordination_number"] = analysis::coordination(glass, cutoff_A).mean;
  const analysis::Voronoi cells = analysis::voronoi(glass);
  record.values["five_fold_symmetry"] = cells.five_fold_symmetry;
}

}  // namespace

Path sample_record_path(const Path& folder) { return folder / "result.json"; }

std::optional<SampleRecord> read_sample_record(const Path& folder) {
  const Path path = sample_record_path(folder);
  if (!std::filesystem::exists(path)) return {};
  try {
    const auto json = nlohmann::json::parse(read_file(path));
    if (json.at("format") != kStudyFormat) {
      refuse("{}: is from another version of glassforge; use that version", path.string());
    }
    return SampleRecord{json.at("status"), json.at("note"), json.at("values")};
  } catch (const nlohmann::json::exception&) {
    refuse("{}: is damaged; remove it, and `glassforge study run` will make it again",
           path.string());
  }
}

void write_sample_record(const SampleRecord& record, const Path& folder) {
  const nlohmann::json json = {{"format", kStudyFormat},
                               {"status", record.status},
                               {"note", record.note},
                               {"values", record.values}};
  write_file(sample_record_path(folder),
             json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

std::string quenched_phase(const Path& folder) { return quench_results(folder).at("phase"); }

analysis::Curve read_sample_curve(const Path& folder) {
  const Sheet sheet = Sheet::read(folder / "pull" / "curve.csv");
  const auto column = [&](std::string_view name) { return sheet.numbers(sheet.require(name)); };
  analysis::Curve curve{sheet.name(), column("strain"), column("stress_GPa"),
                        column("lateral_strain_1")};
  const std::vector<double> other_side = column("lateral_strain_2");
  for (std::size_t row = 0; row < other_side.size(); ++row) {
    curve.lateral_strain[row] = (curve.lateral_strain[row] + other_side[row]) / 2;
  }
  return curve;
}

SampleRecord analyse_sample(const StudySample& sample, const Path& folder) {
  SampleRecord record{.status = quenched_phase(folder)};
  const nlohmann::json quench = quench_results(folder);
  for (const char* name :
       {"atoms", "Lx_A", "Ly_A", "Lz_A", "density_g_cm3", "potential_energy_eV_per_atom"}) {
    record.values[name] = quench.at(name);
  }
  if (record.status != "glass") {
    record.note = record.status == "liquid"
                      ? "It still flows, so it was not pulled; lower temperature_K"
                      : "It is no glass, so it was not pulled; cool faster";
    return record;
  }
  record.status = "done";
  add_structure(record, atoms::read_frame(folder / "quench" / "final.data"),
                sample.coordination_cutoff_A);

  const analysis::CurveResult curve = analysis::analyse_curve(
      read_sample_curve(folder), {.fit_window = analysis::StrainRange{0, sample.elastic_strain}});
  for (const auto& [column, member] : analysis::kCurveProperties) {
    if ((curve.*member).known()) record.values[std::string(column)] = (curve.*member).value;
  }
  record.note = join(curve.notes, " ");
  return record;
}

}  // namespace glassforge::lab
