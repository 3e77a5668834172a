#pragma once

// What train, evaluate and explain share of the design paper's method.

#include <span>
#include <vector>

#include "glassforge/alloy/paper/paper_network.hpp"
#include "glassforge/commands/command.hpp"

namespace glassforge::commands {

/// `options`, followed by --method, --hidden, --learning-rate and --cycles.
std::vector<Option> with_method_options(std::vector<Option> options);

/// Nothing for the default method, with which the paper's options are refused.
std::optional<alloy::PaperOptions> read_paper_options(const Arguments& arguments);

/// A row a network: its rows, its MRE on those it was fitted to and on those that stopped it.
Table paper_training_table(std::span<const alloy::PaperRecord> records);

/// The paper's Figure 2: a parity plot and the loss curves of each network.
std::vector<report::Chart> paper_training_charts(std::span<const alloy::PaperRecord> records);

}  // namespace glassforge::commands
