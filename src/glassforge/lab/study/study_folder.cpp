#include "glassforge/lab/study/study_folder.hpp"

#include <algorithm>
#include <thread>

#include "glassforge/core/table_output.hpp"
#include "glassforge/lab/run_folder.hpp"
#include "glassforge/lab/study/sample_record.hpp"
#include "glassforge/lab/study/study_file.hpp"

namespace glassforge::lab {
namespace {

/// Guards plan.toml and samples.csv, and is only ever held briefly.
std::unique_ptr<FolderLock> wait_to_lock(const Path& folder) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (std::chrono::steady_clock::now() < deadline) {
    if (auto lock = try_to_lock(folder)) return lock;
    std::this_thread::sleep_for(20ms);
  }
  return std::make_unique<FolderLock>(folder);
}

std::vector<Cell> sample_row(const PlannedSample& sample, const std::vector<std::string>& features,
                             SampleRecord record) {
  const Composition& alloy = sample.quench.composition;
  const md::Potential* potential = sample.potential;
  auto& values = record.values;
  values["temperature_K"] = sample.quench.temperature_K;
  values["cooling_rate_K_per_s"] = sample.quench.cooling_rate_K_per_s;
  if (potential != nullptr) values["atoms"] = static_cast<double>(sample.quench_cost.atoms);
  const auto value = [&](const std::string& name) {
    if (const auto found = values.find(name); found != values.end()) return found->second;
    return share_in_column(alloy, name).value_or(kMissing);
  };

  std::vector<Cell> row = {{"sample", sample.number},
                           {"seed", sample.quench.seed},
                           {"formula", alloy.formula()},
                           {"status", record.status},
                           {"source", "simulation"}};
  for (const std::string& name : features) row.emplace_back(name, value(name));
  for (const char* name : {"density_g_cm3", "potential_energy_eV_per_atom"}) {
    row.emplace_back(name, value(name));
  }
  const double usual_timestep_fs =
      potential != nullptr ? default_timestep_fs(*potential) : kMissing;
  row.insert(row.end(), {{"strain_rate_per_s", sample.pull.strain_rate_per_s},
                         {"timestep_fs", sample.pull.timestep_fs.value_or(usual_timestep_fs)},
                         {"settle_time_ps", sample.pull.relax_time_ps},
                         {"elastic_strain", sample.elastic_strain},
                         {"coordination_cutoff_A", sample.coordination_cutoff_A},
                         {"system", alloy.system()},
                         {"potential", potential != nullptr ? potential->name : ""},
                         {"potential_sha256", potential != nullptr ? potential->checksum : ""},
                         {"note", record.note}});
  return row;
}

/// Conditions that the study varies, though they have no column otherwise.
void add_other_variables(std::vector<Cell>& row, const Study& study, const StudySample& sample) {
  const auto add = [&](const char* name, const std::optional<Range>& range,
                       std::optional<double> value) {
    if (range && range->varies()) row.emplace_back(name, value);
  };
  add("melt_temperature_K", study.melt_temperature_K, sample.quench.melt_temperature_K);
  add("melt_time_ps", study.melt_time_ps, sample.quench.melt_time_ps);
  add("cool_to_K", study.cool_to_K, sample.quench.cool_to_K);
  add("relax_time_ps", study.relax_time_ps, sample.quench.relax_time_ps);
  add("max_strain", study.max_strain, sample.pull.max_strain);
}

Table samples_table(const StudyPlan& plan,
                    const std::function<std::optional<SampleRecord>(std::size_t)>& record_of) {
  const std::vector<std::string> features = feature_columns(plan.study());
  Table table{.name = "samples"};
  for (const PlannedSample& sample : plan.samples()) {
    const SampleRecord record =
        sample.potential == nullptr
            ? SampleRecord{"not covered", "The potential lacks " + sample.uncovered.front()}
            : record_of(sample.number).value_or(SampleRecord{"pending"});
    std::vector<Cell> row = sample_row(sample, features, record);
    add_other_variables(row, plan.study(), sample);
    table.add_row(row);
  }
  table.at("atoms").kind = Column::Kind::integer;
  return table;
}

}  // namespace

std::unique_ptr<FolderLock> try_to_lock(const Path& folder) {
  // A refusal means an unwritable folder only if it recurs while no one holds the lock.
  for (int attempt = 0; !FolderLock::is_held(folder); ++attempt) {
    try {
      return std::make_unique<FolderLock>(folder);
    } catch (const InputError&) {
      if (attempt == 3) throw;
    }
  }
  return nullptr;
}

Path StudyFolder::sample_path(std::size_t number) const {
  return path_ / "samples" / fmt::format("{:04}", number);
}

Study StudyFolder::study() const {
  if (!std::filesystem::exists(plan_path())) {
    refuse("{}: holds no study; give the --output folder of `glassforge study run`",
           path_.string());
  }
  return read_study(plan_path());
}

void StudyFolder::reserve() {
  reservation_ = try_to_lock(path_ / "samples");
  if (reservation_) return;
  refuse("{}: another run is using this folder; `glassforge study status` shows its progress",
         path_.string());
}

Study StudyFolder::continued(Study wanted) const {
  if (!std::filesystem::exists(plan_path())) {
    for (const Path& path : {table_path(), sample_path(1)}) {
      if (!std::filesystem::exists(path)) continue;
      refuse("{}: already exists; choose another folder, or pass --overwrite", path.string());
    }
    return wanted;
  }
  const Study earlier = study();
  try {
    return extend_study(earlier, std::move(wanted));
  } catch (const InputError& difference) {
    refuse(
        "{}: holds another study: {}. A study can only gain samples; undo the change, choose "
        "another folder, or pass --overwrite to discard its results",
        path_.string(), difference.what());
  }
}

Study StudyFolder::adopt(const Study& wanted, bool overwrite) const {
  const auto lock = wait_to_lock(path_);
  Study adopted = wanted;
  try {
    adopted = continued(wanted);
  } catch (const InputError&) {
    if (!overwrite) throw;
    clear();
  }
  const std::string text = to_toml(adopted);
  if (!std::filesystem::exists(plan_path()) || read_file(plan_path()) != text) {
    write_file(plan_path(), text);
  }
  return adopted;
}

void StudyFolder::clear() const {
  std::vector<Path> samples;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(path_ / "samples", absent)) {
    const std::string name = entry.path().filename();
    if (name.find_first_not_of("0123456789") != std::string::npos) continue;
    if (FolderLock::is_held(entry.path())) {
      refuse("{}: is still running; stop it before --overwrite", entry.path().string());
    }
    samples.push_back(entry.path());
  }
  // The old plan stays until they are gone, so no old sample can pass for one of the new study.
  for (const Path& sample : samples) std::filesystem::remove_all(sample);
  std::filesystem::remove(table_path());
}

double StudyFolder::fraction_saved(const PlannedSample& sample) const {
  const Path folder = sample_path(sample.number);
  return (lab::fraction_saved(folder / "quench") * sample.quench_cost.atom_steps() +
          lab::fraction_saved(folder / "pull") * sample.pull_cost.atom_steps()) /
         sample.atom_steps();
}

Table StudyFolder::table(const StudyPlan& plan) const {
  return samples_table(plan, [&](std::size_t i) { return read_sample_record(sample_path(i)); });
}

void StudyFolder::write_table(const StudyPlan& plan) const {
  const auto lock = wait_to_lock(path_);
  Study present = study();
  if (present.samples() == plan.samples().size()) {
    write_file(table_path(), to_csv(table(plan)));
  } else {
    write_file(table_path(), to_csv(table(StudyPlan::for_reading(std::move(present)))));
  }
}

Table planned_table(const StudyPlan& plan) {
  return samples_table(plan, [](std::size_t) { return std::nullopt; });
}

std::vector<std::string> feature_columns(const Study& study) {
  std::vector<std::string> names;
  for (const Element element : described_elements(study)) {
    names.push_back(share_column(element));
  }
  names.insert(names.end(),
               {"atoms", "Lx_A", "Ly_A", "Lz_A", "temperature_K", "cooling_rate_K_per_s",
                "coordination_number", "five_fold_symmetry", "youngs_modulus_GPa", "poisson_ratio",
                "yield_strength_GPa", "uts_GPa", "flow_stress_GPa", "drop_stress_GPa",
                "resilience_GJ_m3", "toughness_GJ_m3"});
  return names;
}

}  // namespace glassforge::lab
