// Times whole NPT steps of Sheng's Zr-Cu on a GPU, beside one CPU core and an H100's floor.
//
//     bench_gpu [DATA_FOLDER] [--quick]
//
// DATA_FOLDER holds reference/cu50_300.data and data/potentials. Without it, the glass is
// examples/glass.data and the potential is downloaded. Times include each call's copies to and from
// the card, but not a run's first check against the CPU. Without a card, it prints the rest and
// fails.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "glassforge/atoms/frame_files.hpp"
#include "glassforge/atoms/neighbours.hpp"
#include "glassforge/core/context.hpp"
#include "glassforge/md/engine.hpp"
#include "glassforge/md/list_skin.hpp"
#include "glassforge/md/potentials/potential_library.hpp"

namespace {

using namespace glassforge;

constexpr double kTimestep_fs = 2;

struct Case {
  std::string name;
  std::array<int, 3> copies;  ///< Of 2,016 atoms.
  std::size_t samples;
  double temperature_K;
  double target;
};

/// Times for one atom-step of these kernels on an H100 SXM, were nothing else in the way.
struct Floor {
  double memory_ns, arithmetic_ns, cache_ns;

  double atom_steps_per_s() const { return 1e9 / std::max({memory_ns, arithmetic_ns, cache_ns}); }
};

/// Leaves out the building of lists, the launches, and all that scattered reads waste.
Floor h100_floor(const atoms::Frame& frame, double cutoff_A) {
  constexpr double kMemoryBytes_per_ns = 3350;
  constexpr double kCycles_per_ns = 132 * 1.98;  // Of all multiprocessors.
  // For each list entry, in the density pass and in the force pass.
  constexpr double kListBytes = 4 + 4;
  constexpr double kCacheBytes = (4 + 16 + 16) + (4 + 16 + 48);  // The entry, a site and cubics.
  constexpr double kInstructions = 35 + 60;
  // For each atom: in the first kick and drift, the density pass and the force pass.
  constexpr double kAtomBytes = 146 + 44 + 112;

  double fastest = 0;
  for (const atoms::Vec3& velocity : frame.velocities) fastest = std::max(fastest, norm(velocity));
  const double radius_A = cutoff_A + md::best_skin_A(cutoff_A, fastest * kTimestep_fs);
  const atoms::NeighbourSearch search(frame.box, frame.positions, radius_A);
  std::vector<atoms::Neighbour> found;
  double entries = 0;
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    search.around(atom, found);
    entries += static_cast<double>(found.size()) / static_cast<double>(frame.size());
  }
  // In a cycle, a multiprocessor issues 128 threads' instructions and reads 128 bytes of cache.
  return {(entries * kListBytes + kAtomBytes) / kMemoryBytes_per_ns,
          entries * kInstructions / 128 / kCycles_per_ns,
          entries * kCacheBytes / 128 / kCycles_per_ns};
}

atoms::Frame settled(md::Engine& engine, atoms::Frame frame, double temperature_K) {
  md::State state = md::start_state(std::move(frame), 1);
  const md::Segment segment = md::npt(1000, kTimestep_fs, temperature_K, true);
  engine.advance(state, {&segment, 1}, segment.steps);
  return state.frame;
}

/// In atom-steps a second, over the first call that lasts long enough.
double speed(md::Engine& engine, const atoms::Frame& frame, std::size_t samples,
             double temperature_K, double least_seconds) {
  const md::Segment segment = md::npt(1'000'000'000, kTimestep_fs, temperature_K, true);
  std::vector<md::State> states;
  for (std::uint64_t seed = 1; seed <= samples; ++seed) {
    states.push_back(md::start_state(frame, seed));
    md::draw_velocities(states.back().frame, temperature_K, seed);
  }
  const auto seconds_for = [&](std::int64_t steps) {
    std::vector<md::Job> jobs;
    jobs.reserve(samples);
    for (md::State& state : states) jobs.push_back({&state, {&segment, 1}, steps});
    const auto start = std::chrono::steady_clock::now();
    for (const md::Outcome& outcome : engine.advance_all(jobs)) {
      if (outcome.failure) std::rethrow_exception(outcome.failure);
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  seconds_for(10);
  for (std::int64_t steps = 50;; steps *= 2) {
    const double seconds = seconds_for(steps);
    if (seconds >= least_seconds)
      return static_cast<double>(frame.size() * samples * steps) / seconds;
  }
}

int run(const std::string& folder, double least_seconds) {
  const atoms::Frame glass = atoms::read_frame(
      folder.empty() ? "examples/glass.data" : folder + "/reference/cu50_300.data");
  const md::Potential potential = md::load_potential(
      folder.empty() ? "sheng-zr-cu" : folder + "/data/potentials/ZrCu.lammps.eam",
      std::vector<std::string>{"Cu", "Zr"}, silent_monitor());
  const auto cpu = md::make_engine(potential);
  std::unique_ptr<md::Engine> gpu;
  try {
    gpu = md::make_engine(potential, {.device = md::Device::cuda, .threads = available_cores()});
    fmt::print("{}\n", gpu->kernel_name(0));
  } catch (const InputError& error) {
    fmt::print("{}\n", error.what());
  }

  constexpr const char* kRow = "{:<24} {:>9} {:>9} {:>9} {:>9}  {:>9} {:>9} {:>9} {:>9}\n";
  fmt::print("{:<24} {:^39}  {:^39}\n", "NPT at 2 fs", "atom-steps a second",
             "an H100's floor in ns, and its speed");
  fmt::print(kRow, "case", "a core", "GPU", "target", "GPU/limit", "memory", "issue", "cache",
             "limit");
  for (const Case& test : std::vector<Case>{{"64 x 30,240 atoms, glass", {5, 3, 1}, 64, 300, 1e9},
                                            {"64 x 30,240 atoms, melt", {5, 3, 1}, 64, 2000, 1e9},
                                            {"1,032,192 atoms, glass", {8, 8, 8}, 1, 300, 1e9},
                                            {"30,240 atoms, glass", {5, 3, 1}, 1, 300, 3e8}}) {
    const atoms::Frame small = settled(*cpu, glass, test.temperature_K);
    const Floor floor = h100_floor(small, potential.cutoff_A);
    const double on_core = speed(*cpu, small, 1, test.temperature_K, least_seconds / 4);
    const double on_card = gpu ? speed(*gpu, replicate(small, test.copies), test.samples,
                                       test.temperature_K, least_seconds)
                               : 0;
    const auto figure = [](double value) { return value > 0 ? fmt::format("{:.2g}", value) : "-"; };
    fmt::print(kRow, test.name, figure(on_core), figure(on_card), figure(test.target),
               figure(on_card / floor.atom_steps_per_s()), figure(floor.memory_ns),
               figure(floor.arithmetic_ns), figure(floor.cache_ns),
               figure(floor.atom_steps_per_s()));
  }
  return gpu ? 0 : 1;
}

}  // namespace

int main(int count, char** arguments) {
  std::string folder;
  double least_seconds = 1;
  for (const std::string_view argument : std::span(arguments + 1, arguments + count)) {
    if (argument == "--quick") {
      least_seconds = 0.2;
    } else {
      folder = argument;
    }
  }
  try {
    return run(folder, least_seconds);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
