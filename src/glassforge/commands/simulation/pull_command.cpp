#include <algorithm>

#include "glassforge/analysis/structure/atomic_strain.hpp"
#include "glassforge/analysis/structure/coordination.hpp"
#include "glassforge/analysis/structure/crystallinity.hpp"
#include "glassforge/commands/analysis/curve_output.hpp"
#include "glassforge/commands/analysis/strain_slice.hpp"
#include "glassforge/commands/simulation/simulation_input.hpp"
#include "glassforge/commands/structure_input.hpp"
#include "glassforge/lab/pull.hpp"

namespace glassforge::commands {
namespace {

lab::PullSettings read_pull(const Arguments& arguments, const Context& context) {
  lab::PullSettings settings{.temperature_K = arguments.number("temperature"),
                             .strain_rate_per_s = arguments.number("strain-rate"),
                             .max_strain = arguments.number("max-strain"),
                             .axis = static_cast<std::size_t>(arguments.text("axis")[0] - 'x'),
                             .relax_time_ps = arguments.number("relax-time"),
                             .strain_step = arguments.number("strain-step"),
                             .timestep_fs = arguments.optional_number("timestep"),
                             .seed = context.seed};
  if (arguments.given("compress")) settings.max_strain = -std::abs(settings.max_strain);
  if (!arguments.has("replicate")) return settings;
  const atoms::Vec3 copies = three_numbers(arguments, "replicate");
  for (std::size_t k = 0; k < 3; ++k) {
    if (copies[k] != std::round(copies[k]) || copies[k] > 1e6) {
      refuse("--replicate: {} is not a whole number of copies up to a million", copies[k]);
    }
    settings.copies[k] = static_cast<int>(copies[k]);
  }
  return settings;
}

report::Chart shear_strain_slice(const lab::Pull& run, std::size_t axis, const Context& context) {
  constexpr double kUsualFirstShell_A = 3.8;
  const atoms::Frame unloaded = run.unloaded_frame();
  const double cutoff_A =
      analysis::first_shell_cutoff(unloaded, context).value_or(kUsualFirstShell_A);
  return strain_slice(
      run.frame(), analysis::atomic_strain(unloaded, run.state().frame, cutoff_A, context), axis);
}

/// A default must not silently warm or cool the sample.
void check_default_temperature(const atoms::Frame& sample, double default_K) {
  const double own_K = sample.velocities.empty() ? 0 : md::temperature_K(sample);
  if (own_K > 0 && std::abs(own_K - default_K) > 0.2 * default_K) {
    refuse("the sample is at {:.0f} K, far from the default of {} K; give --temperature", own_K,
           default_K);
  }
}

void note_crystals(const lab::Pull& run, const Context& context, Result& result) {
  const double before = analysis::crystallinity(run.unloaded_frame(), context).fraction;
  const double after = analysis::crystallinity(run.state().frame, context).fraction;
  if (std::max(before, after) <= lab::kMostCrystallineInGlass) return;
  result.notes.push_back(
      fmt::format("These are not the figures of a plain glass: {:.0f}% of the atoms were "
                  "crystalline before loading, and {:.0f}% at the end.",
                  100 * before, 100 * after));
}

Result run_pull(const Arguments& arguments, const Context& context) {
  Result result;
  lab::PullSettings settings = read_pull(arguments, context);
  atoms::Frame sample = read_structure(arguments, result.notes);
  const md::Potential potential = potential_for(sample, arguments, context, result.notes);
  if (!arguments.given("temperature")) check_default_temperature(sample, settings.temperature_K);
  if (arguments.given("dry-run")) {
    const lab::Cost cost = lab::cost_of(settings, potential, sample.size(), sample.box.volume());
    if (cost.atoms > 100'000) settings.copies = {1, 1, 1};
    lab::Pull trial(settings, std::move(sample), potential);
    result.tables.push_back(cost_table(cost, trial, potential, arguments, context));
    return result;
  }
  lab::Pull run(settings, std::move(sample), potential);
  run_in_folder(run, potential, arguments, context, result);

  add_curve(result, (arguments.path("output") / "curve.csv").string(), run.properties(),
            arguments.wants_report());
  note_crystals(run, context, result);
  result.tables.front().name = "summary";
  result.tables.push_back(run.curve());
  result.tables.push_back(run.thermo());
  if (arguments.wants_report()) {
    result.charts.push_back(shear_strain_slice(run, settings.axis, context));
  }
  return result;
}

}  // namespace

Command pull_command() {
  using enum Option::Kind;
  return {
      .name = "pull",
      .summary = "Pull or compress a sample along one axis, with its sides free",
      .example =
          "glassforge pull glass/final.data --potential sheng-zr-cu --temperature 300 "
          "--strain-rate 1e9 --max-strain 0.2 --output tension",
      .options = with_run_options(
          {structure_option(),
           types_option(),
           {.name = "temperature",
            .kind = number,
            .help = "In K",
            .fallback = "300",
            .positive = true,
            .maximum = 20000},
           {.name = "strain-rate",
            .kind = number,
            .help = "Engineering strain per s; negative compresses",
            .fallback = "1e9",
            .minimum = -1e13,
            .maximum = 1e13},
           {.name = "max-strain",
            .kind = number,
            .help = "Engineering strain at the end, as a fraction; negative compresses",
            .fallback = "0.2"},
           {.name = "compress", .kind = flag, .help = "Compress instead of pulling"},
           {.name = "axis", .help = "The loaded axis", .fallback = "x", .choices = {"x", "y", "z"}},
           {.name = "replicate",
            .help = "Tile the sample first, as in 4,2,1",
            .count = Option::Count::list},
           {.name = "relax-time",
            .kind = number,
            .help = "Time at zero stress before loading, in ps; 0 loads the box as it is",
            .fallback = "10",
            .minimum = 0},
           {.name = "strain-step",
            .kind = number,
            .help = "The strain that each point of the curve is the mean of",
            .fallback = "0.0005",
            .positive = true}}),
      .tables = {"summary", "curve", "thermo"},
      .run = run_pull};
}

}  // namespace glassforge::commands
