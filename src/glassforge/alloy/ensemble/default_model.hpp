#pragma once

// The default model; docs/model-card.md describes it.

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "glassforge/alloy/data/measurements.hpp"
#include "glassforge/alloy/model.hpp"

namespace glassforge::alloy {

struct DefaultOptions {
  /// This many of the first rows are the user's own among public ones, and count several times.
  std::size_t own_rows = 0;
  /// Takes the part that is done, in place of the context's monitor.
  std::function<void(double)> progress;
};

/// From merged rows. It learns each property that has five values, and glass formation if five rows
/// give each answer; a table that allows nothing is refused. The threads do not change the result.
std::shared_ptr<const Model> train_default_model(std::span<const Measurement> rows,
                                                 const Context& context,
                                                 const DefaultOptions& options = {});

std::shared_ptr<const Model> read_default_model(learn::ArchiveReader& archive);

}  // namespace glassforge::alloy
