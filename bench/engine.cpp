// Times whole NPT steps of our engine and of LAMMPS, in turn, on the same samples.
//
//     bench_engine DATA_FOLDER [--quick] [PART_OF_A_CASE_NAME]
//
// DATA_FOLDER holds reference/cu50_300.data and data/potentials. $LAMMPS names the peer (lmp).
// LAMMPS runs its /opt style at several skins, and the best counts. Its set-up is not timed; ours
// is.

#include "glassforge/md/engine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "glassforge/atoms/frame_files.hpp"
#include "glassforge/core/context.hpp"
#include "glassforge/core/random.hpp"
#include "glassforge/md/reference_kernel.hpp"

namespace {

using namespace glassforge;

constexpr double kTimestep_fs = 2;

struct Case {
  std::string name;
  std::string potential = "ZrCu.lammps.eam";
  /// Elements after the second take the place of some of the copper.
  std::vector<std::string> symbols = {"Cu", "Zr"};
  double temperature_K = 300;
  /// Copies of the 2,016 atoms, which then get their own velocities, and copies of the result.
  std::array<int, 3> copies = {2, 2, 4};
  std::array<int, 3> further_copies = {1, 1, 1};
  std::vector<double> skins_A = {0.3, 0.45, 0.7};
  std::string instruction_set;
  bool also_on_two_threads = false;
};

std::vector<Case> all_cases() {
  return {
      {.name = "Sheng glass", .also_on_two_threads = true},
      {.name = "Sheng liquid",
       .temperature_K = 2000,
       .skins_A = {0.6, 0.9, 1.2},
       .also_on_two_threads = true},
      {.name = "Mendelev glass", .potential = "Cu-Zr_4.eam.fs"},
      {.name = "Zr-Cu-Al glass", .potential = "ZrCuAl.lammps.eam", .symbols = {"Cu", "Zr", "Al"}},
      {.name = "Zhou, 5 elements",
       .potential = "ZrTiCuNiAl_Zhou04.eam.alloy",
       .symbols = {"Cu", "Zr", "Al", "Ni", "Ti"}},
      {.name = "small glass", .copies = {1, 1, 1}, .also_on_two_threads = true},
      {.name = "small liquid",
       .temperature_K = 2000,
       .copies = {1, 1, 1},
       .skins_A = {0.6, 0.9, 1.2}},
      {.name = "glass on AVX2", .instruction_set = "avx2"},
      {.name = "a million atoms", .further_copies = {2, 4, 4}, .skins_A = {0.45}},
  };
}

/// The reference glass, changed to the case's elements and settled at its temperature and size.
atoms::Frame prepare_sample(const Case& test, const Path& folder, md::Engine& engine) {
  atoms::Frame frame = atoms::read_frame(folder / "reference/cu50_300.data");
  frame.species.clear();
  for (const std::string& symbol : test.symbols) frame.species.push_back(atoms::species_of(symbol));
  Random random(1, "substitution");
  for (std::uint16_t& type : frame.types) {
    const std::size_t other = type == 0 ? random.below(test.symbols.size() - 1) : 0;
    if (other > 0) type = static_cast<std::uint16_t>(other + 1);
  }
  const auto settle = [&](std::int64_t steps) {
    md::draw_velocities(frame, test.temperature_K, 1);
    md::State state = md::start_state(frame, 1);
    const md::Segment segment = md::npt(steps, kTimestep_fs, test.temperature_K, true);
    engine.advance(state, {&segment, 1}, steps);
    frame = state.frame;
  };
  settle(1500);
  frame = atoms::replicate(frame, test.copies);
  settle(50);
  return frame;
}

double relative_force_error(md::Engine& engine, const atoms::Frame& frame) {
  const auto forces = engine.evaluate(frame).forces_eV_per_A;
  const auto exact = md::evaluate_reference(engine.potential(), frame).forces_eV_per_A;
  double error = 0, size = 0;
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    error += dot(forces[atom] - exact[atom], forces[atom] - exact[atom]);
    size += dot(exact[atom], exact[atom]);
  }
  return std::sqrt(error / size);
}

/// In million atom-steps a second.
double our_speed(md::Engine& engine, atoms::Frame frame, double temperature_K, std::int64_t steps) {
  md::State state = md::start_state(std::move(frame), 2);
  const md::Segment segment = md::npt(steps + 1, kTimestep_fs, temperature_K, true);
  engine.advance(state, {&segment, 1}, 1);
  const auto start = std::chrono::steady_clock::now();
  engine.advance(state, {&segment, 1}, steps);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  return 1e-6 * static_cast<double>(state.frame.size() * steps) / seconds.count();
}

/// LAMMPS' own "Loop time".
double lammps_seconds(const Case& test, const Path& potential, const Path& scratch, double skin_A,
                      std::int64_t steps) {
  write_file(scratch / "in.lammps",
             fmt::format("units metal\natom_style atomic\nread_data sample.data\nreplicate {0}\n"
                         "pair_style {1}/opt\npair_coeff * * \"{2}\" {3}\n"
                         "neighbor {4} bin\nneigh_modify every 1 delay 0 check yes\ntimestep {5}\n"
                         "fix 1 all npt temp {6} {6} 0.1 iso 0 0 1.0\nrun {7}\n",
                         fmt::join(test.further_copies, " "),
                         potential.extension() == ".fs" ? "eam/fs" : "eam/alloy",
                         potential.string(), fmt::join(test.symbols, " "), skin_A,
                         kTimestep_fs / 1000, test.temperature_K, steps));
  std::filesystem::current_path(scratch);
  const int status =
      std::system("OMP_NUM_THREADS=1 ${LAMMPS:-lmp} -in in.lammps -log none > lammps.out 2>&1");
  const std::string output = read_file(scratch / "lammps.out");
  const std::string_view label = "Loop time of ";
  const std::size_t found = output.find(label);
  if (status != 0 || found == std::string::npos) fail("LAMMPS failed:\n{}", output);
  return std::stod(output.substr(found + label.size()));
}

double peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

void run_case(const Case& test, const Path& folder, const Path& scratch, double atom_steps) {
  setenv("GLASSFORGE_SIMD", test.instruction_set.c_str(), 1);
  const Path file = folder / "data/potentials" / test.potential;
  const md::Potential potential = md::read_setfl(file).select(test.symbols);
  const auto engine = md::make_engine(potential);
  const atoms::Frame sample = prepare_sample(test, folder, *engine);
  atoms::write_frame(sample, scratch / "sample.data");
  const auto whole = [&] { return atoms::replicate(sample, test.further_copies); };
  const auto& [nx, ny, nz] = test.further_copies;
  const double atoms = static_cast<double>(sample.size()) * nx * ny * nz;

  // One run of ours after each of LAMMPS', so that a passing disturbance meets both.
  const auto steps = std::max<std::int64_t>(std::llround(atom_steps / atoms), 8);
  double lammps = 0, best_skin_A = 0, ours = 0, on_two = 0;
  for (const double skin_A : test.skins_A) {
    const double speed = 1e-6 * atoms * static_cast<double>(steps) /
                         lammps_seconds(test, file, scratch, skin_A, steps);
    if (speed > lammps) std::tie(lammps, best_skin_A) = std::pair(speed, skin_A);
    ours = std::max(ours, our_speed(*engine, whole(), test.temperature_K, 6 * steps));
    if (test.also_on_two_threads && available_cores() > 1) {
      const auto pair = md::make_engine(potential, {.threads = 2});
      on_two = std::max(on_two, our_speed(*pair, whole(), test.temperature_K, 6 * steps));
    }
  }
  const std::string kernel = engine->kernel_name(0);
  fmt::print("{:<17} {:>8.0f} {:>7.2f} {:>5.2f} {:>7.2f} {:>6.1f} {:>9} {:>11.0e}  {}\n", test.name,
             atoms, lammps, best_skin_A, ours, ours / lammps,
             on_two > 0 ? fmt::format("{:.2f}", on_two / ours) : "",
             relative_force_error(*engine, sample), kernel.substr(0, kernel.find(',')));
  if (nx * ny * nz > 1) {
    fmt::print("Peak memory of this program: {:.0f} bytes an atom\n", peak_memory_bytes() / atoms);
  }
  std::fflush(stdout);
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 2) {
    fmt::print(stderr, "usage: bench_engine DATA_FOLDER [--quick] [PART_OF_A_CASE_NAME]\n");
    return 2;
  }
  const Path folder = std::filesystem::absolute(arguments[1]);
  bool quick = false;
  std::string wanted;
  for (const std::string_view argument : std::span(arguments + 2, arguments + count)) {
    if (argument == "--quick") {
      quick = true;
    } else {
      wanted = argument;
    }
  }
  const Path scratch =
      std::filesystem::temp_directory_path() / fmt::format("glassforge-bench-{}", getpid());
  std::filesystem::create_directory(scratch);
  int status = 0;
  try {
    fmt::print("NPT at 2 fs on one core, in million atom-steps a second\n");
    fmt::print("{:<17} {:>8} {:>7} {:>5} {:>7} {:>6} {:>9} {:>11}\n", "case", "atoms", "LAMMPS",
               "skin", "ours", "ratio", "2 threads", "force error");
    for (const Case& test : all_cases()) {
      const bool is_huge = test.further_copies != Case().further_copies;
      if (test.name.find(wanted) == std::string::npos || (quick && is_huge)) continue;
      run_case(test, folder, scratch, quick ? 3e5 : 1e6);
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    status = 1;
  }
  std::filesystem::remove_all(scratch);
  return status;
}
