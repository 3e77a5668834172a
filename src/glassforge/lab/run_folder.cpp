#include "glassforge/lab/run_folder.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "glassforge/atoms/frame_files.hpp"
#include "glassforge/core/table_output.hpp"
#include "glassforge/core/version.hpp"
#include "glassforge/lab/trajectory.hpp"

namespace glassforge::lab {
namespace {

using RunJson = nlohmann::ordered_json;

constexpr int kRunFormat = 1;
constexpr const char* kDescriptionFile = "run.json";
constexpr const char* kCheckpointFile = "checkpoint";
constexpr const char* kFinalFile = "final.data";
constexpr const char* kTrajectoryFile = "trajectory.dump";
constexpr const char* kTrajectoryBytes = "trajectory_bytes";

RunJson cells_to_json(const std::vector<Cell>& cells) {
  RunJson object = RunJson::object();
  for (const Cell& cell : cells) {
    RunJson& value = object[cell.name];
    if (cell.kind == Column::Kind::text) {
      value = cell.text;
    } else if (cell.kind == Column::Kind::integer) {
      value = static_cast<std::int64_t>(cell.number);
    } else if (std::isfinite(cell.number)) {
      value = cell.number;
    }
  }
  return object;
}

/// What must be the same for a run to be resumed.
RunJson identity_of(const Run& run, const FolderOptions& options) {
  std::vector<Cell> cells = run.settings();
  cells.insert(cells.begin(), {"protocol", run.protocol()});
  cells.emplace_back("precision",
                     options.engine.precision == md::Precision::mixed ? "mixed" : "double");
  cells.emplace_back("dump_every", options.dump_every);
  return cells_to_json(cells);
}

/// Of the values as we print them, so that it depends on no JSON library.
std::string fingerprint_of(const RunJson& identity) {
  std::string text;
  for (const auto& [name, value] : identity.items()) {
    text += value.is_string()   ? fmt::format("{}={}\n", name, value.get<std::string>())
            : value.is_number() ? fmt::format("{}={:.12e}\n", name, value.get<double>())
                                : "";
  }
  return sha256(text);
}

/// Null unless the folder has a run.json of ours.
RunJson read_description(const Path& folder) {
  if (!std::filesystem::exists(folder / kDescriptionFile)) return {};
  // Ours is a few levels deep. Copying a far deeper one would overflow the stack.
  const auto is_shallow = [](int depth, auto /*event*/, auto& /*value*/) { return depth < 16; };
  RunJson description = RunJson::parse(read_file(folder / kDescriptionFile), is_shallow, false);
  const bool ours = description.is_object() && description["format"].is_number() &&
                    description["settings"].is_object() && description["fraction_done"].is_number();
  if (ours && description["format"] != kRunFormat) {
    refuse("{}: is from a later glassforge; use that version, or another folder",
           (folder / kDescriptionFile).string());
  }
  return ours ? description : RunJson();
}

std::string first_difference(const RunJson& earlier, const RunJson& wanted) {
  for (const auto& [name, value] : wanted.items()) {
    const RunJson was = earlier.value(name, RunJson());
    if (was != value)
      return fmt::format("{} was {}, and is now {}", name, was.dump(), value.dump());
  }
  return "it has settings that this run lacks";
}

}  // namespace

const std::vector<std::string>& RunFolder::file_names() {
  // In the order of their removal: run.json tells what the others are.
  static const std::vector<std::string> names = {
      kCheckpointFile, kFinalFile,      "thermo.csv",
      "curve.csv",     kTrajectoryFile, Trajectory::draft_of(kTrajectoryFile),
      kDescriptionFile};
  return names;
}

RunFolder::RunFolder(Run& run, FolderOptions options)
    : run_(run),
      options_(std::move(options)),
      lock_(options_.folder),
      fingerprint_(fingerprint_of(identity_of(run_, options_))) {
  if (!take_up_earlier_run()) {
    for (const std::string& name : file_names()) std::filesystem::remove(path() / name);
    run_.checkpoint().fingerprint = fingerprint_;
    write_description();
  } else if (run_.finished() && !complete_) {
    write_results();
  }
}

RunFolder::~RunFolder() = default;

bool RunFolder::take_up_earlier_run() {
  const auto present = [&](const std::string& name) {
    return std::filesystem::exists(path() / name);
  };
  const auto cannot_resume = [&](const std::string& cause) {
    if (options_.overwrite) return false;
    refuse("{}; choose another folder, or pass --overwrite to start again", cause);
  };
  RunJson earlier = read_description(path());
  if (earlier.is_null()) {
    for (const std::string& name : file_names()) {
      if (present(name)) return cannot_resume((path() / name).string() + ": already exists");
    }
    return false;
  }
  const bool was_complete = earlier["status"] == "complete";
  // A run that stopped before its first checkpoint left nothing to lose.
  if (!was_complete && !present(kCheckpointFile) && !present(kFinalFile)) return false;
  if (fingerprint_of(earlier["settings"]) != fingerprint_) {
    return cannot_resume(
        fmt::format("{}: holds another run: {}", path().string(),
                    first_difference(earlier["settings"], identity_of(run_, options_))));
  }
  if (was_complete && options_.overwrite) return false;
  if (!present(kCheckpointFile)) {
    return cannot_resume(path().string() + ": already holds this run's results");
  }

  try {
    md::Checkpoint checkpoint = md::read_checkpoint(path() / kCheckpointFile);
    if (checkpoint.fingerprint != fingerprint_) {
      refuse("{}: belongs to another run", (path() / kCheckpointFile).string());
    }
    if (options_.dump_every > 0 && !was_complete) {
      const auto bytes = static_cast<std::uintmax_t>(checkpoint.records.at(kTrajectoryBytes)[0]);
      trajectory_ = std::make_unique<Trajectory>(path() / kTrajectoryFile, bytes);
    }
    run_.resume(std::move(checkpoint));
  } catch (const InputError& fault) {
    return cannot_resume(fault.what());
  }
  complete_ = was_complete && present(kFinalFile);
  return true;
}

std::int64_t RunFolder::steps_until_due() const {
  if (options_.dump_every == 0) return std::numeric_limits<std::int64_t>::max();
  return options_.dump_every - run_.state().step % options_.dump_every;
}

void RunFolder::record() {
  if (run_.needs_first_measurement()) return;
  const std::int64_t step = run_.state().step;
  if (options_.dump_every > 0 && step == 0) {
    trajectory_.reset();
    // A quench may start again, and its old checkpoint would vouch for frames that are gone.
    std::filesystem::remove(path() / kCheckpointFile);
    trajectory_ = std::make_unique<Trajectory>(path() / kTrajectoryFile, 0);
  }
  if (trajectory_ && step % options_.dump_every == 0) trajectory_->append(run_.frame());

  const double waited_s = std::chrono::duration<double>(Clock::now() - last_saved_).count();
  const double interval_s = options_.checkpoint_interval_s;
  const bool due = interval_s == 0 || waited_s > std::max(interval_s, 50 * saving_time_s_);
  if (run_.finished() || (due && step > 0)) save();
  if (run_.finished()) write_results();
}

void RunFolder::save() {
  if (complete_ || run_.state().step == 0) return;
  const Clock::time_point start = Clock::now();
  md::Checkpoint& checkpoint = run_.checkpoint();
  if (trajectory_) {
    checkpoint.records[kTrajectoryBytes] = {static_cast<double>(trajectory_->sync())};
  }
  md::write_checkpoint(checkpoint, path() / kCheckpointFile);
  if (!run_.finished()) {
    write_file(path() / "thermo.csv", to_csv(run_.thermo()));
    write_description();
  }
  last_saved_ = Clock::now();
  saving_time_s_ = std::chrono::duration<double>(last_saved_ - start).count();
}

void RunFolder::write_results() {
  std::vector<Table> tables = run_.tables();
  tables.push_back(run_.thermo());
  for (const Table& table : tables) write_file(path() / (table.name + ".csv"), to_csv(table));
  if (trajectory_) trajectory_->finish();
  atoms::write_frame(run_.frame(), path() / kFinalFile);
  complete_ = true;
  write_description();
}

void RunFolder::write_description() const {
  const RunJson identity = identity_of(run_, options_);
  RunJson description = {
      {"format", kRunFormat},
      {"version", version()},
      {"status", complete_ ? "complete" : "unfinished"},
      {"fraction_done", complete_ ? 1 : std::min(run_.fraction_done(), 0.999)},
      {"settings", identity},
      {"potential", {{"name", run_.potential_name()}, {"sha256", identity["potential_sha256"]}}},
      {"device", options_.engine.device == md::Device::cpu ? "cpu" : "cuda"},
      {"threads", options_.engine.threads}};
  if (!run_.potential_caveat().empty())
    description["potential"]["caveat"] = run_.potential_caveat();
  if (!options_.source.empty()) description["source"] = options_.source;
  if (complete_) description["results"] = cells_to_json(run_.results());
  write_file(path() / kDescriptionFile,
             description.dump(2, ' ', false, RunJson::error_handler_t::replace) + '\n');
}

double fraction_saved(const Path& folder) {
  RunJson description = read_description(folder);
  return description.is_null() ? 0 : description["fraction_done"].get<double>();
}

}  // namespace glassforge::lab
