#pragma once

#include "glassforge/commands/command.hpp"
#include "glassforge/lab/study/study_folder.hpp"

namespace glassforge::commands {

/// Sets the alloys of a study side by side: the table "alloys", with each property's mean over the
/// samples that are done, and charts of curves, structure and properties by alloy.
void add_alloy_comparison(Result& result, const lab::StudyFolder& folder, const lab::Study& study,
                          const Table& samples, const Context& context);

}  // namespace glassforge::commands
