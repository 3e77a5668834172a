#include <algorithm>

#include "glassforge/commands/simulation/simulation_input.hpp"
#include "glassforge/commands/structure_input.hpp"
#include "glassforge/lab/run.hpp"
#include "glassforge/md/minimise.hpp"

namespace glassforge::commands {
namespace {

void write_forces(const atoms::Frame& frame, const md::Evaluation& evaluation, const Path& path) {
  std::array<std::vector<double>, 3> components;
  for (const atoms::Vec3& force : evaluation.forces_eV_per_A) {
    for (std::size_t k = 0; k < 3; ++k) components[k].push_back(force[k]);
  }
  OutputFile file(path);
  atoms::write_frame(
      frame, atoms::FrameFormat::dump, [&](std::string_view text) { file.write(text); },
      {.columns = {{"fx", components[0]}, {"fy", components[1]}, {"fz", components[2]}},
       .bare = true});
  file.commit();
}

Table energy_table(const atoms::Frame& frame, const md::Evaluation& evaluation) {
  double largest_force = 0;
  for (const atoms::Vec3& force : evaluation.forces_eV_per_A) {
    largest_force = std::max(largest_force, norm(force));
  }
  const md::Tensor& stress = evaluation.stress_GPa;
  Table table{.name = "energy"};
  table.add_row({{"atoms", frame.size()},
                 {"energy_eV", evaluation.energy_eV},
                 {"stress_xx_GPa", stress[0]},
                 {"stress_yy_GPa", stress[1]},
                 {"stress_zz_GPa", stress[2]},
                 {"stress_xy_GPa", stress[3]},
                 {"stress_xz_GPa", stress[4]},
                 {"stress_yz_GPa", stress[5]},
                 {"energy_eV_per_atom", evaluation.energy_eV / static_cast<double>(frame.size())},
                 {"largest_force_eV_per_A", largest_force}});
  table.at("energy_eV").digits = 9;
  table.at("energy_eV_per_atom").digits = 6;
  return table;
}

md::Minimum minimise_as_asked(const md::Potential& potential, const atoms::Frame& frame,
                              const Arguments& arguments, const Context& context) {
  md::Minimum minimum =
      md::minimise(potential, engine_options(arguments, context), frame,
                   {.force_tolerance_eV_per_A = arguments.number("force-tolerance"),
                    .relax_box = arguments.given("relax-box")},
                   *context.monitor);
  if (!minimum.converged) {
    fail(
        "no minimum after {} force evaluations: the largest force is still {:.2g} eV/Å; raise "
        "--force-tolerance",
        minimum.evaluations, minimum.largest_force_eV_per_A);
  }
  return minimum;
}

Result run_energy(const Arguments& arguments, const Context& context) {
  check_save_option(arguments);
  Result result;
  atoms::Frame frame = read_structure(arguments, result.notes);
  const md::Potential potential = potential_for(frame, arguments, context, result.notes);

  md::Evaluation evaluation;
  if (arguments.given("minimize") || arguments.given("relax-box")) {
    md::Minimum minimum = minimise_as_asked(potential, frame, arguments, context);
    result.notes.push_back(fmt::format("Minimised in {} force evaluations.", minimum.evaluations));
    frame = std::move(minimum.frame);
    evaluation = std::move(minimum.evaluation);
  } else {
    evaluation = md::make_engine(potential, engine_options(arguments, context))->evaluate(frame);
  }
  if (const auto overlap = lab::find_overlap(frame)) {
    result.notes.push_back(fmt::format("No potential can be trusted here: {}.", *overlap));
  }
  if (arguments.has("forces")) write_forces(frame, evaluation, arguments.path("forces"));
  if (arguments.has("save")) atoms::write_frame(frame, arguments.path("save"));
  result.tables.push_back(energy_table(frame, evaluation));
  result.structure = std::make_shared<const atoms::Frame>(std::move(frame));
  return result;
}

}  // namespace

Command energy_command() {
  using enum Option::Kind;
  return {.name = "energy",
          .summary = "Energy, stress and forces of a structure, as it is or minimised",
          .example = "glassforge energy glass.data --potential sheng-zr-cu --forces forces.dump",
          .options = with_engine_options(
              {structure_option(),
               types_option(),
               {.name = "forces",
                .kind = path,
                .help = "Write forces (eV/Å) as a LAMMPS dump",
                .new_file = true},
               {.name = "minimize", .kind = flag, .help = "First move the atoms to a minimum"},
               {.name = "relax-box", .kind = flag, .help = "Minimise with the box's lengths free"},
               {.name = "force-tolerance",
                .kind = number,
                .help = "The largest force left after minimising, in eV/Å",
                .fallback = "0.001",
                .positive = true},
               {.name = "save",
                .kind = path,
                .help = "Write the structure: .data, .dump or .xyz, with or without .gz",
                .new_file = true}}),
          .run = run_energy};
}

}  // namespace glassforge::commands
