#include "glassforge/commands/simulation/simulation_input.hpp"
#include "glassforge/commands/structure_input.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/lab/dynamics.hpp"

namespace glassforge::commands {
namespace {

void read_axes(const Arguments& arguments, lab::DynamicsSettings& settings) {
  const std::vector<std::string> words = arguments.texts("axes");
  if (words.empty()) return;
  std::array<md::AxisMode, 3> modes{};
  for (std::size_t k = 0; k < 3; ++k) {
    const std::string word = words.size() == 3 ? lowercase(words[k]) : "";
    const auto rate = parse_number(word);
    if (!rate && word != "free" && word != "fixed") {
      refuse("--axes: {} is not three of free, fixed or a strain rate per s, as in 1e9,free,fixed",
             excerpt(join(words, ",")));
    }
    modes[k] = rate             ? md::AxisMode::driven
               : word == "free" ? md::AxisMode::free
                                : md::AxisMode::fixed;
    settings.strain_rates_per_s[k] = rate.value_or(0);
  }
  settings.axes = modes;
}

lab::DynamicsSettings read_dynamics(const Arguments& arguments, const Context& context) {
  using enum lab::Ensemble;
  const std::string& ensemble = arguments.text("ensemble");
  lab::DynamicsSettings settings{.ensemble = ensemble == "nve"   ? nve
                                             : ensemble == "nvt" ? nvt
                                                                 : npt,
                                 .temperature_K = arguments.optional_number("temperature"),
                                 .timestep_fs = arguments.optional_number("timestep"),
                                 .pressure_GPa = arguments.number("pressure"),
                                 .seed = context.seed};
  if (arguments.has("steps")) settings.steps = arguments.integer("steps");
  if (arguments.has("schedule")) {
    settings.treatment = lab::parse_heat_treatment(arguments.text("schedule"));
  }
  read_axes(arguments, settings);
  if (arguments.has("barostat")) settings.coupled = arguments.text("barostat") == "iso";
  if (const auto time = arguments.optional_number("thermostat-time")) {
    settings.thermostat_time_fs = *time;
  }
  if (const auto time = arguments.optional_number("barostat-time"))
    settings.barostat_time_fs = *time;
  if (arguments.has("thermo-every")) settings.sample_every = arguments.integer("thermo-every");
  return settings;
}

std::vector<report::Chart> thermo_charts(const Table& thermo) {
  constexpr std::array<std::array<const char*, 3>, 5> kQuantities = {{
      {"temperature_K", "Temperature", "K"},
      {"potential_energy_eV", "Potential energy", "eV"},
      {"total_energy_eV", "Total energy", "eV"},
      {"pressure_GPa", "Pressure", "GPa"},
      {"density_g_cm3", "Density", "g/cm³"},
  }};
  std::vector<report::Chart> charts;
  charts.reserve(kQuantities.size());
  for (const auto& [column, title, unit] : kQuantities) {
    charts.push_back({.title = title,
                      .x_title = "Time (ps)",
                      .y_title = fmt::format("{} ({})", title, unit),
                      .series = {{.name = title,
                                  .style = report::Series::Style::line,
                                  .x = thermo.at("time_ps").numbers,
                                  .y = thermo.at(column).numbers}}});
  }
  return charts;
}

Result run_md(const Arguments& arguments, const Context& context) {
  Result result;
  atoms::Frame sample = read_structure(arguments, result.notes);
  const md::Potential potential = potential_for(sample, arguments, context, result.notes);
  const bool had_velocities = !sample.velocities.empty();
  lab::Dynamics run(read_dynamics(arguments, context), std::move(sample), potential);
  if (arguments.given("dry-run")) {
    const atoms::Frame& frame = run.state().frame;
    const lab::Cost cost = lab::cost_of(run.plan(), potential, frame.size(), frame.box.volume());
    result.tables.push_back(cost_table(cost, run, potential, arguments, context));
    return result;
  }
  if (had_velocities && run.drew_velocities()) {
    result.notes.emplace_back(
        "The sample's velocities were far from --temperature, and were redrawn.");
  }
  run_in_folder(run, potential, arguments, context, result);

  Table summary{.name = "summary"};
  summary.add_row(run.results());
  summary.at("potential_energy_eV_per_atom").digits = 6;
  result.tables = {std::move(summary), run.thermo()};
  if (arguments.wants_report()) result.charts = thermo_charts(result.tables.back());
  return result;
}

}  // namespace

Command md_command() {
  using enum Option::Kind;
  return {
      .name = "md",
      .summary = "Molecular dynamics of a structure in NVE, NVT or NPT",
      .example =
          "glassforge md glass.data --potential sheng-zr-cu --ensemble npt --temperature 300 "
          "--steps 10000 --output run",
      .options = with_run_options(
          {structure_option(),
           types_option(),
           {.name = "ensemble",
            .help = "What is held constant",
            .fallback = "nvt",
            .choices = {"nve", "nvt", "npt"}},
           {.name = "temperature",
            .kind = number,
            .help = "In K; nve needs it only to draw velocities",
            .minimum = 0,
            .maximum = 20000},
           {.name = "steps", .kind = integer, .help = "Time steps", .minimum = 1, .maximum = 1e12},
           {.name = "schedule",
            .help = "Instead of --steps, holds and ramps from --temperature on, as in 'ramp to "
                    "700 K at 1e12 K/s, hold 2 ns, ramp to 300 K in 50 ps'"},
           {.name = "pressure",
            .kind = number,
            .help = "On the free axes, in GPa",
            .fallback = "0"},
           {.name = "axes",
            .help = "For x, y and z: free, fixed or an engineering strain rate per s, as in "
                    "1e9,free,fixed (default: free under npt, else fixed)",
            .count = Option::Count::list},
           {.name = "barostat",
            .help = "iso keeps the free axes' ratios; aniso frees each (default: aniso only where "
                    "the sample is surely solid)",
            .choices = {"iso", "aniso"}},
           {.name = "thermostat-time",
            .kind = number,
            .help = "The thermostat's relaxation time in fs",
            .positive = true},
           {.name = "barostat-time",
            .kind = number,
            .help = "The barostat's period in fs",
            .positive = true},
           {.name = "thermo-every",
            .kind = integer,
            .help = "Steps between the rows of thermo.csv (default: up to 500 rows)",
            .minimum = 1}}),
      .tables = {"summary", "thermo"},
      .run = run_md};
}

}  // namespace glassforge::commands
