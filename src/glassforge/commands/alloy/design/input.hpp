#pragma once

#include <vector>

#include "glassforge/alloy/design/design.hpp"
#include "glassforge/commands/command.hpp"

namespace glassforge::commands {

std::vector<Option> design_options();
alloy::design::Options read_design_options(const Arguments& arguments);

}  // namespace glassforge::commands
