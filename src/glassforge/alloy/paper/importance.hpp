#pragma once

// The design paper's section 3: which properties of the elements carry E and yield strength.

#include <optional>

#include "glassforge/alloy/paper/paper_network.hpp"
#include "glassforge/core/context.hpp"

namespace glassforge::alloy {

/// The order in which the paper adds its nine properties.
inline constexpr std::array<PaperInput, 9> kPaperOrder = {
    PaperInput::density,          PaperInput::melting_point,
    PaperInput::boiling_point,    PaperInput::thermal_conductivity,
    PaperInput::specific_heat,    PaperInput::atomic_mass,
    PaperInput::covalent_radius,  PaperInput::electronegativity,
    PaperInput::ionization_energy};

inline constexpr std::size_t kImportanceFolds = 5;

struct ImportanceOptions {
  /// Without them, a Gaussian process on each property's mean and spread over the atoms.
  std::optional<PaperOptions> paper;
  /// How many of the folds are tested.
  std::size_t tested_folds = kImportanceFolds;
};

struct Importance {
  /// A row for each of the paper's order and the atomic number: the MRE with that input alone,
  /// beside a first row for no input but the shares.
  Table alone;
  /// The MRE with that input and all before it.
  Table added;
  /// Pearson's coefficients of the nine properties over the elements of the measured alloys.
  Table correlations;
};

/// From merged rows. Refuses too few values of both E and yield strength.
Importance input_importance(std::span<const Measurement> rows, const ImportanceOptions& options,
                            const Context& context);

/// The name of the column with the MRE on rows that had no say in training.
std::string held_out_column(Property property);

}  // namespace glassforge::alloy
