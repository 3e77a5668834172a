#pragma once

// One of the design paper's two networks, and its training (section 2.2).

#include <functional>
#include <span>
#include <vector>

#include "glassforge/alloy/data/measurements.hpp"
#include "glassforge/alloy/paper/paper_inputs.hpp"
#include "glassforge/learn/sigmoid_network.hpp"

namespace glassforge::alloy {

inline constexpr std::array<Property, 2> kPaperProperties = {Property::E, Property::yield};
/// An 80:20 split of fewer leaves a single row to stop on.
inline constexpr std::size_t kFewestPaperRows = 10;

struct PaperOptions {
  std::vector<std::size_t> hidden = {80, 10};
  double learning_rate = 0.3;
  int most_cycles = 5000;
};

struct PaperNetwork {
  Property property;
  PaperEncoder encoder;
  MinMaxScale output;
  learn::SigmoidNetwork network;

  /// In GPa.
  void predict(std::span<const Composition> alloys, std::span<double> values) const;
};

/// How the training of one network went.
struct PaperRecord {
  struct Rows {
    std::vector<Composition> alloys;
    std::vector<double> measured;
    std::vector<double> predicted;

    /// The paper's equation 4.
    double mre_percent() const;
  };

  Property property;
  Rows training;
  /// The fifth that chose when to stop. The paper reports its error on these.
  Rows stopping;
  learn::TrainingHistory history;
};

struct PaperFit {
  PaperNetwork network;
  PaperRecord record;
};

/// The rows that have the property and at most seven elements.
Measurements paper_rows(std::span<const Measurement> rows, Property property);

/// From at least kFewestPaperRows of paper_rows(). The mass fraction is always an input.
PaperFit fit_paper_network(std::span<const Measurement> rows, Property property,
                           const PaperOptions& options, PaperInputSet inputs, std::uint64_t seed,
                           const std::function<void(double)>& progress);

}  // namespace glassforge::alloy
