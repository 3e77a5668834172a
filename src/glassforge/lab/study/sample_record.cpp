#include "glassforge/lab/study/sample_record.hpp"

#include <nlohmann/json.hpp>

#include "glassforge/analysis/structure/coordination.hpp"
#include "glassforge/analysis/structure/voronoi.hpp"
#include "glassforge/atoms/frame_files.hpp"
#include "glassforge/core/reading/sheet.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/lab/melt.hpp"
#include "glassforge/lab/study/study_settings.hpp"

namespace glassforge::lab {
namespace {

nlohmann::json results_of_run(const Path& folder) {
  nlohmann::json description = nlohmann::json::parse(read_file(folder / "run.json"));
  return std::move(description.at("results"));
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

std::string quenched_phase(const Path& folder) {
  return results_of_run(folder / "quench").at("phase");
}

analysis::Curve read_sample_curve(const Path& folder) {
  const Sheet sheet = Sheet::read(folder / "pull" / "curve.csv");
  return measured_curve([&](std::string_view name) { return sheet.numbers(sheet.require(name)); });
}

atoms::Frame read_sample_glass(const Path& folder) {
  return atoms::read_frame(folder / "quench" / "final.data");
}

Features structure_features(const atoms::Frame& glass, double cutoff_A) {
  Features features = {{"coordination_number", analysis::coordination(glass, cutoff_A).mean},
                       {"five_fold_symmetry", analysis::voronoi(glass).five_fold_symmetry}};
  for (const auto& [element, fraction] : composition_of(glass)) {
    features[share_column(element)] = 100 * fraction;
  }
  return features;
}

SampleRecord analyse_sample(const StudySample& sample, const Path& folder) {
  SampleRecord record{.status = quenched_phase(folder)};
  const nlohmann::json quench = results_of_run(folder / "quench");
  for (const char* name :
       {"atoms", "Lx_A", "Ly_A", "Lz_A", "density_g_cm3", "potential_energy_eV_per_atom"}) {
    record.values[name] = quench.at(name);
  }
  // The pull watches the sample for a while longer.
  if (record.status == "glass" && results_of_run(folder / "pull")["phase"] == "liquid") {
    record.status = "liquid";
  }
  if (record.status != "glass") {
    record.note = record.status == "liquid" ? "it still flows; lower temperature_K"
                  : record.status == "crystallised"
                      ? "not pulled, since it is no glass; cool faster"
                      : "not pulled, since it may still flow; raise relax_time_ps";
    return record;
  }
  record.status = "done";
  record.values.merge(structure_features(read_sample_glass(folder), sample.coordination_cutoff_A));

  // One window for all samples, so that E can also be measured without the rest of the curve.
  const analysis::CurveResult curve = analysis::analyse_curve(
      read_sample_curve(folder), {.fit_window = analysis::StrainRange{0, sample.elastic_strain}});
  for (const auto& [column, member] : analysis::kCurveProperties) {
    if ((curve.*member).known()) record.values[std::string(column)] = (curve.*member).value;
  }
  // A periodic sample does not break, and that needs no note.
  std::vector<std::string> notes = curve.notes;
  std::erase_if(notes, [](const std::string& note) { return note.starts_with("no fracture"); });
  // A last clause may name an option of `curve`, which a study lacks.
  for (std::string& note : notes) {
    const std::size_t option = note.find(" --");
    if (option != std::string::npos) note = note.substr(0, note.rfind("; ", option));
  }
  record.note = join(notes, "; ");
  return record;
}

}  // namespace glassforge::lab
