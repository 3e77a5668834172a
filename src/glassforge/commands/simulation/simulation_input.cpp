#include "glassforge/commands/simulation/simulation_input.hpp"

#include <algorithm>

#include "glassforge/atoms/frame_files.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/lab/driver.hpp"
#include "glassforge/md/calculator.hpp"

namespace glassforge::commands {
namespace {

/// A file of the user's among those that a run replaces would be lost.
void refuse_file_of_run(const Path& file, const Path& folder, std::string_view role) {
  for (const std::string& name : lab::RunFolder::file_names()) {
    if (std::filesystem::weakly_canonical(folder / name) ==
        std::filesystem::weakly_canonical(file)) {
      refuse("{}: {} is one of the files that this run writes; choose another --output",
             file.string(), role);
    }
  }
}

/// LAMMPS users count in ps, and would get a run a thousand times shorter than they meant.
void refuse_timestep_in_ps(const Arguments& arguments) {
  constexpr double kLongestStep_ps = 0.01;
  const auto step = arguments.optional_number("timestep");
  if (step && *step <= kLongestStep_ps) {
    refuse("--timestep {:g} is in fs here, not ps; for {:g} ps, give {:g}", *step, *step,
           1000 * *step);
  }
}

}  // namespace

std::vector<Option> with_engine_options(std::vector<Option> own) {
  own.insert(
      own.end(),
      {{.name = "potential",
        .kind = Option::Kind::path,
        .help = "An eam/alloy or eam/fs file, or a name such as zhou2004 or sheng-zr-cu; leave it "
                "out to see which fit"},
       {.name = "precision",
        .help = "mixed is fast; double is the plain reference",
        .fallback = "mixed",
        .choices = {"mixed", "double"}},
       {.name = "device", .help = "Where to run", .fallback = "cpu", .choices = {"cpu", "cuda"}}});
  return own;
}

std::vector<Option> with_run_options(std::vector<Option> own) {
  using enum Option::Kind;
  own = with_engine_options(std::move(own));
  own.insert(
      own.end(),
      {{.name = "output", .kind = path, .help = "The run's folder; the same command resumes it"},
       {.name = "timestep",
        .kind = number,
        .help = "Time step in fs (default: 2, or less for light elements)",
        .positive = true,
        .maximum = 1000},
       {.name = "dump-every",
        .kind = integer,
        .help = "Steps between the frames of trajectory.dump (default: no trajectory)",
        .minimum = 0},
       {.name = "checkpoint-seconds",
        .kind = number,
        .help = "Wall-clock time between checkpoints, in s",
        .fallback = "10",
        .minimum = 0},
       {.name = "save",
        .kind = path,
        .help = "Also write the final sample here: .data, .dump or .xyz, with or without .gz",
        .new_file = true},
       {.name = "dry-run", .kind = flag, .help = "Print the cost in time and memory, and stop"}});
  return own;
}

md::EngineOptions engine_options(const Arguments& arguments, const Context& context) {
  return {.precision = arguments.text("precision") == "double" ? md::Precision::double_
                                                               : md::Precision::mixed,
          .device = arguments.text("device") == "cuda" ? md::Device::cuda : md::Device::cpu,
          .threads = context.threads};
}

std::string potential_choice(const Arguments& arguments) {
  return arguments.has("potential") ? arguments.text("potential") : "";
}

md::Potential potential_for(const atoms::Frame& sample, const Arguments& arguments,
                            const Context& context, std::vector<std::string>& notes) {
  md::Potential potential =
      md::load_potential_for(sample, potential_choice(arguments), *context.monitor);
  if (!potential.caveat.empty()) notes.push_back(potential.caveat);
  for (std::size_t type = 0; type < sample.species.size(); ++type) {
    const auto& [symbol, mass] = sample.species[type];
    const double own = potential.masses_amu[type];
    if (symbol != potential.symbols[type] || std::abs(mass - own) <= 0.01 * own) continue;
    notes.push_back(fmt::format(
        "Type {} ({}) has the mass {} in the sample; as in LAMMPS, the potential's {} is used.",
        type + 1, symbol, mass, own));
  }
  return potential;
}

void check_save_option(const Arguments& arguments) {
  if (arguments.has("save")) atoms::format_for(arguments.path("save"));
}

atoms::Vec3 three_numbers(const Arguments& arguments, std::string_view option) {
  const std::string typed = join(arguments.texts(option), ",");
  std::string text = lowercase(typed);
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == 'x' || c == ','; }, ' ');
  const std::vector<std::string_view> words = split_words(text);
  atoms::Vec3 numbers;
  for (std::size_t k = 0; k < 3; ++k) {
    numbers[k] = words.size() == 3 ? parse_number(words[k]).value_or(0) : 0;
    if (numbers[k] <= 0) {
      refuse("--{}: {} is not three positive numbers for x, y and z, with commas between them",
             option, excerpt(typed));
    }
  }
  return numbers;
}

void run_in_folder(lab::Run& run, const md::Potential& potential, const Arguments& arguments,
                   const Context& context, Result& result) {
  refuse_timestep_in_ps(arguments);
  const lab::FolderOptions options{
      .folder = arguments.path("output"),
      .overwrite = arguments.overwrite(),
      .checkpoint_interval_s = arguments.number("checkpoint-seconds"),
      .dump_every = arguments.has("dump-every") ? arguments.integer("dump-every") : 0,
      .engine = engine_options(arguments, context),
      .source = run.protocol() == "quench" ? "" : arguments.text("structure")};
  if (!options.source.empty()) refuse_file_of_run(options.source, options.folder, "the input");
  if (arguments.has("save")) refuse_file_of_run(arguments.path("save"), options.folder, "--save");
  check_save_option(arguments);

  const auto engine = md::make_engine(potential, options.engine);
  lab::RunFolder folder(run, options);
  if (folder.complete()) {
    context.monitor->message(
        fmt::format("{} already holds this run; these are its results.", options.folder.string()));
  } else if (run.state().step > 0) {
    context.monitor->message(fmt::format("Resuming {} at step {} of {}.", options.folder.string(),
                                         run.state().step, run.plan().steps()));
  }
  lab::Driver(*engine).complete(folder, *context.monitor);

  result.structure = std::make_shared<const atoms::Frame>(run.frame());
  if (arguments.has("save")) atoms::write_frame(*result.structure, arguments.path("save"));
}

Table cost_table(const lab::Cost& cost, lab::Run& trial, const md::Potential& potential,
                 const Arguments& arguments, const Context& context) {
  refuse_timestep_in_ps(arguments);
  const auto engine = md::make_engine(potential, engine_options(arguments, context));
  const double speed = lab::measure_speed(*engine, trial);
  const double seconds = cost.atom_steps() / speed;
  Table table{.name = "cost"};
  table.add_row({{"atoms", cost.atoms},
                 {"steps", cost.steps},
                 {"simulated_time_ns", cost.simulated_time_ps / 1000},
                 {"atom_steps", cost.atom_steps()},
                 {"atom_steps_per_s", speed},
                 {"threads", context.threads},
                 {"time", format_duration(seconds)},
                 {"time_s", seconds},
                 {"memory_MB", static_cast<double>(cost.memory_bytes) / 1e6}});
  for (const char* rough : {"atom_steps_per_s", "time_s", "memory_MB"}) table.at(rough).digits = 2;
  return table;
}

}  // namespace glassforge::commands
