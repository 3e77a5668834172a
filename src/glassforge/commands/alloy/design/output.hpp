#pragma once

// How a design is shown.

#include <string>
#include <vector>

#include "glassforge/alloy/design/design.hpp"
#include "glassforge/commands/command.hpp"

namespace glassforge::commands {

std::vector<Composition> alloys_of(const alloy::design::Proposals& proposals);

/// The quantities that the goals name.
alloy::Request goal_request(const alloy::design::Goals& goals);

/// The columns of `predict` and `p_success`. A terminal shows those of the goals, and more as they
/// fit. With `verdicts`, also why each alloy falls short.
Table proposal_table(std::string name, const alloy::design::Proposals& proposals,
                     const alloy::design::Goals& goals, const alloy::Request& abilities,
                     bool verdicts = false);

std::vector<std::string> design_notes(const alloy::design::Design& design,
                                      const alloy::design::Options& options);

/// `front` has no rows unless there are several objectives.
std::vector<report::Chart> design_charts(const Table& listed, const Table& front,
                                         const alloy::design::Goals& goals);

}  // namespace glassforge::commands
