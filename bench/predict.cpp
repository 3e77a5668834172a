// How many alloys a second the default model predicts on one core. bench/alloy_speed.py runs this
// beside matminer, and times training.

#include <fmt/format.h>

#include <chrono>
#include <string_view>
#include <vector>

#include "glassforge/alloy/model.hpp"
#include "glassforge/core/random.hpp"

namespace {

using namespace glassforge;

std::vector<Composition> random_alloys(const std::vector<Element>& elements, std::size_t count) {
  Random random(1, "benchmark alloys");
  std::vector<Composition> alloys;
  for (std::size_t i = 0; i < count; ++i) {
    std::vector<Component> parts(2 + i % 6);
    for (Component& part : parts) {
      part = {elements[random.below(elements.size())], random.uniform(0.05, 1)};
    }
    alloys.emplace_back(parts);
  }
  return alloys;
}

// The best of several rounds, since other programs can only slow one down.
double alloys_per_second(const alloy::Model& model, std::span<const Composition> alloys,
                         const alloy::Request& request, int rounds) {
  std::vector<alloy::Prediction> results(alloys.size());
  double best = 0;
  for (int round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    model.predict(alloys, request, results);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::max(best, static_cast<double>(alloys.size()) / taken.count());
  }
  return best;
}

}  // namespace

int main(int argc, char** argv) {
  const bool quick = argc > 1 && std::string_view(argv[argc - 1]) == "--quick";
  const auto model = alloy::load_model();
  const std::vector<Composition> alloys = random_alloys(model->elements(), quick ? 5000 : 50000);
  using enum alloy::Quantity;
  fmt::print("{:<24}{:>14}\n", "request", "alloys/s");
  for (const auto& [name, request] :
       {std::pair("E, yield and glass", alloy::Request({E, yield}, true)),
        std::pair("everything", model->abilities())}) {
    fmt::print("{:<24}{:>14.0f}\n", name, alloys_per_second(*model, alloys, request, 3));
  }
}
