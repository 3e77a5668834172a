#pragma once

// What the simulation commands share.

#include <string>
#include <vector>

#include "glassforge/commands/command.hpp"
#include "glassforge/lab/cost.hpp"
#include "glassforge/lab/run.hpp"

namespace glassforge::commands {

/// `own`, followed by --potential, --precision and --device.
std::vector<Option> with_engine_options(std::vector<Option> own);
/// Those, and the options of a run that has a folder.
std::vector<Option> with_run_options(std::vector<Option> own);

md::EngineOptions engine_options(const Arguments& arguments, const Context& context);

/// Empty if --potential was left out, which load_potential() answers with the list of what fits.
std::string potential_choice(const Arguments& arguments);

/// The potential for a sample. Notes its caveat, and masses of the sample that it overrules.
md::Potential potential_for(const atoms::Frame& sample, const Arguments& arguments,
                            const Context& context, std::vector<std::string>& notes);

/// Refuses a --save that cannot be written. Call it before the work.
void check_save_option(const Arguments& arguments);

/// A list option of three numbers, also written as 2x2x1.
atoms::Vec3 three_numbers(const Arguments& arguments, std::string_view option);

/// Takes the run to its end in --output, resuming if it can. Gives the result the final sample.
void run_in_folder(lab::Run& run, const md::Potential& potential, const Arguments& arguments,
                   const Context& context, Result& result);

/// The answer to --dry-run. The time comes from a moment of `trial`, a small run of the same kind.
Table cost_table(const lab::Cost& cost, lab::Run& trial, const md::Potential& potential,
                 const Arguments& arguments, const Context& context);

}  // namespace glassforge::commands
