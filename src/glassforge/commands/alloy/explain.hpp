#pragma once

// The two questions that `explain` answers.

#include "glassforge/commands/command.hpp"

namespace glassforge::commands {

/// What each element's share does to each property of one alloy.
Result explain_alloy(const Arguments& arguments);

/// Which properties of the elements carry E and yield strength.
Result explain_importance(const Arguments& arguments, const Context& context);

}  // namespace glassforge::commands
