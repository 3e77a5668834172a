#include <algorithm>

#include "glassforge/commands/alloy/alloy_input.hpp"
#include "glassforge/commands/simulation/simulation_input.hpp"
#include "glassforge/lab/melt.hpp"
#include "glassforge/lab/quench.hpp"
#include "glassforge/md/potentials/potential_library.hpp"

namespace glassforge::commands {
namespace {

lab::QuenchSettings read_quench(const Arguments& arguments, const Context& context) {
  const Composition composition =
      parse_formula(arguments.text("formula"), parse_basis(arguments.text("basis")));
  lab::QuenchSettings settings =
      arguments.has("preset") ? lab::paper_quench(composition) : lab::QuenchSettings{composition};
  if (arguments.has("box") && (arguments.has("atoms") || arguments.has("shape"))) {
    refuse("--box sets both size and shape; give it without --atoms and --shape");
  }
  if (arguments.has("atoms")) settings.atoms = arguments.integer("atoms");
  if (arguments.has("shape")) settings.shape = three_numbers(arguments, "shape");
  if (arguments.has("box")) settings.box_A = three_numbers(arguments, "box");
  if (arguments.has("schedule")) {
    settings.treatment = lab::parse_heat_treatment(arguments.text("schedule"));
  }
  const auto take = [&](std::string_view option, auto& setting) {
    if (arguments.has(option)) setting = arguments.number(option);
  };
  take("melt-temperature", settings.melt_temperature_K);
  take("melt-time", settings.melt_time_ps);
  take("cooling-rate", settings.cooling_rate_K_per_s);
  take("cool-to", settings.cool_to_K);
  take("temperature", settings.temperature_K);
  take("relax-time", settings.relax_time_ps);
  take("timestep", settings.timestep_fs);
  settings.seed = context.seed;
  return settings;
}

Table quench_cost(lab::QuenchSettings settings, const md::Potential& potential,
                  const Arguments& arguments, const Context& context) {
  const lab::Cost cost = lab::cost_of(settings, potential);
  // The speed for each atom levels off at a modest size, which must still hold every element.
  const bool on_cpu = engine_options(arguments, context).device == md::Device::cpu;
  const double rarest = (settings.composition.end() - 1)->fraction;
  const double enough = std::max(on_cpu ? 3000.0 * context.threads : 200'000.0, 2 / rarest);
  if (static_cast<double>(cost.atoms) > enough) {
    settings.atoms = static_cast<std::size_t>(enough);
    settings.shape = {1, 1, 1};
    settings.box_A.reset();
  }
  lab::Quench trial(std::move(settings), potential);
  return cost_table(cost, trial, potential, arguments, context);
}

report::Chart cooling_chart(const lab::QuenchResult& quench, const std::string& quantity,
                            std::string_view unit, const std::vector<double>& values,
                            const std::optional<lab::GlassTransition>& transition) {
  report::Chart chart{.title = quantity + " against temperature",
                      .caption = fmt::format("Cooled at {:.3g} K/s.", quench.cooling_rate_K_per_s),
                      .x_title = "Temperature (K)",
                      .y_title = fmt::format("{} ({})", quantity, unit),
                      .series = {{.name = "Cooling", .x = quench.temperatures_K, .y = values}}};
  if (!transition) return chart;
  const double tg = transition->temperature_K;
  const auto add_line = [&](const char* name, double slope, double from, double to) {
    chart.series.push_back(
        {.name = name,
         .style = report::Series::Style::guide,
         .x = {from, to},
         .y = {transition->value + slope * (from - tg), transition->value + slope * (to - tg)}});
  };
  add_line("Glass", transition->glass_slope_per_K, transition->coldest_K, 1.3 * tg);
  add_line("Liquid", transition->liquid_slope_per_K, 0.7 * tg, transition->hottest_K);
  chart.series.push_back(
      {.name = fmt::format("Tg = {:.0f} K", tg), .x = {tg}, .y = {transition->value}});
  return chart;
}

Result run_quench(const Arguments& arguments, const Context& context) {
  const lab::QuenchSettings settings = read_quench(arguments, context);
  const md::Potential potential = md::load_potential(
      potential_choice(arguments), lab::symbols_of(settings.composition), *context.monitor);
  Result result;
  if (!potential.caveat.empty()) result.notes.push_back(potential.caveat);
  if (arguments.given("dry-run")) {
    result.tables.push_back(quench_cost(settings, potential, arguments, context));
    return result;
  }
  lab::Quench run(settings, potential);
  run_in_folder(run, potential, arguments, context, result);

  const lab::QuenchResult& quench = run.result();
  result.notes.insert(result.notes.end(), quench.notes.begin(), quench.notes.end());
  Table summary{.name = "summary"};
  summary.add_row(run.results());
  summary.at("Tg_K").digits = summary.at("Tg_from_volume_K").digits = 3;
  summary.at("melt_diffusivity_m2_per_s").digits = 2;
  result.tables = {std::move(summary), run.thermo()};
  if (arguments.wants_report() && !quench.temperatures_K.empty()) {
    result.charts = {cooling_chart(quench, "Volume", "Å³/atom", quench.volumes_A3_per_atom,
                                   quench.volume_transition),
                     cooling_chart(quench, "Potential energy", "eV/atom",
                                   quench.energies_eV_per_atom, quench.energy_transition)};
  }
  return result;
}

Option quench_number(std::string name, std::string help, double maximum) {
  return {.name = std::move(name),
          .kind = Option::Kind::number,
          .help = std::move(help),
          .positive = true,
          .maximum = maximum};
}

}  // namespace

Command quench_command() {
  constexpr double kHottest_K = 20'000;
  constexpr double kLongest_ps = 1e9;
  return {
      .name = "quench",
      .summary = "Melt an alloy and cool it into a glass",
      .example =
          "glassforge quench Cu50Zr50 --potential sheng-zr-cu --atoms 4000 --cooling-rate "
          "1e12 --temperature 300 --output glass",
      .options = with_run_options(
          {{.name = "formula",
            .kind = Option::Kind::formula,
            .help = "The alloy, such as Cu50Zr50",
            .positional = true,
            .required = true},
           basis_option(),
           {.name = "atoms",
            .kind = Option::Kind::integer,
            .help = "The number of atoms (default: 4000)",
            .minimum = 1},
           {.name = "shape",
            .help = "The ratios of the box's edges, as in 4,2,1 (default: a cube)",
            .count = Option::Count::list},
           {.name = "box",
            .help = "Instead of --atoms, the box's lengths in Å, as in 162,64.8,16.2",
            .count = Option::Count::list},
           quench_number("cooling-rate", "In K/s (default: 1e12)", 1e17),
           quench_number("temperature", "Where the glass relaxes, in K (default: 300)", kHottest_K),
           quench_number("melt-temperature", "In K (default: from the elements)", kHottest_K),
           quench_number("melt-time", "In ps (default: 20)", kLongest_ps),
           quench_number("cool-to", "Where cooling ends, in K (default: --temperature)",
                         kHottest_K),
           {.name = "relax-time",
            .kind = Option::Kind::number,
            .help = "In ps (default: 20)",
            .minimum = 0},
           {.name = "schedule",
            .help = "Holds and ramps after the melt, as in 'ramp to 700 K, hold 2 ns'; cooling "
                    "goes on from where they end"},
           {.name = "preset",
            .help = "paper: 10 ns at 2500 K, 1e11 K/s to 50 K, 1 ns at --temperature, 1 fs steps; "
                    "other options overrule it",
            .choices = {"paper"}}}),
      .tables = {"summary", "thermo"},
      .run = run_quench};
}

}  // namespace glassforge::commands
