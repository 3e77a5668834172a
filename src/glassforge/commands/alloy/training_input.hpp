#pragma once

// The measurements that train and evaluate learn from.

#include <cstddef>
#include <string>
#include <vector>

#include "glassforge/alloy/data/measurements.hpp"
#include "glassforge/commands/command.hpp"

namespace glassforge::commands {

/// The tables of measurements, --with-public and --basis.
std::vector<Option> training_options();

struct TrainingRows {
  /// The user's, merged.
  alloy::Measurements own;
  /// Empty without --with-public.
  alloy::Measurements published;
};

/// Refuses simulated rows beside measured ones.
TrainingRows read_training_rows(const Arguments& arguments, const Context& context,
                                std::vector<std::string>& notes);

}  // namespace glassforge::commands
