#pragma once

// The design paper's two networks as a Model. The paper has neither intervals nor a domain:
// docs/design-paper.md says how ours are made.

#include <memory>
#include <span>
#include <vector>

#include "glassforge/alloy/model.hpp"
#include "glassforge/alloy/paper/paper_network.hpp"

namespace glassforge::alloy {

struct PaperTraining {
  std::shared_ptr<const Model> model;
  /// For E and yield strength, or the one of them that has enough rows.
  std::vector<PaperRecord> records;
};

/// From merged rows. Refuses a table with too few values of both properties.
PaperTraining train_paper_model(std::span<const Measurement> rows, const PaperOptions& options,
                                const Context& context);

std::shared_ptr<const Model> read_paper_model(learn::ArchiveReader& archive);

}  // namespace glassforge::alloy
