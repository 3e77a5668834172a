// The design paper's networks on one core, and the time and memory of screening with them.
// Usage: bench_screen [--quick]

#include <fmt/format.h>
#include <sys/resource.h>

#include <chrono>

#include "glassforge/alloy/screen.hpp"

namespace {

using namespace glassforge;

template <typename Work>
void measure(std::string_view task, std::uint64_t alloys, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{:<44}{:>10}{:>9.2f}{:>12.0f}{:>9}\n", task, alloys, taken.count(),
             alloys / taken.count(), usage.ru_maxrss / 1024);
}

}  // namespace

int main(int argc, char** argv) {
  const bool quick = argc > 1 && std::string_view(argv[argc - 1]) == "--quick";
  const std::uint64_t count = quick ? 1'000'000 : 10'000'000;
  const auto paper = alloy::load_model("paper");
  const alloy::Request request({alloy::Quantity::E, alloy::Quantity::yield});
  fmt::print("{:<44}{:>10}{:>9}{:>12}{:>9}\n", "task", "alloys", "s", "alloys/s", "peak MB");

  const alloy::AlloySample sample({alloy::paper_elements()}, 1000, kDefaultSeed);
  std::vector<Composition> alloys;
  std::vector<std::string> formulas;
  for (std::uint64_t i = 0; i < sample.size(); ++i) {
    formulas.push_back(alloys.emplace_back(sample[i]).formula());
  }
  measure("read a formula", count / 10, [&] {
    for (std::uint64_t i = 0; i < count / 10; ++i)
      alloys[i % 1000] = parse_formula(formulas[i % 1000]);
  });
  measure("print a formula", count / 10, [&] {
    for (std::uint64_t i = 0; i < count / 10; ++i) formulas[i % 1000] = alloys[i % 1000].formula();
  });
  std::vector<alloy::Prediction> predictions(alloys.size());
  measure("both networks, with intervals and domain", count, [&] {
    for (std::uint64_t i = 0; i < count; i += 1000) paper->predict(alloys, request, predictions);
  });

  const auto screen = [&](std::uint64_t alloys_drawn, double step, int threads) {
    const alloy::AlloySample drawn({.elements = alloy::paper_elements(), .step_percent = step},
                                   alloys_drawn, kDefaultSeed);
    measure(fmt::format("screen in steps of {} at%, {} thread(s)", step, threads), alloys_drawn,
            [&] { alloy::screen(*paper, drawn, {.request = request}, {.threads = threads}); });
  };
  screen(50'000, 10, 1);
  screen(count / 10, 1, 1);
  screen(count, 10, 1);
  screen(count, 10, available_cores());
}
