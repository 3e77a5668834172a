#pragma once

#include <string_view>

#include "glassforge/commands/command.hpp"

namespace glassforge::cli {

/// Tables to standard output in the given format, and notes to standard error.
void print_result(const commands::Result& result, std::string_view format);

/// Makes the first Ctrl-C or SIGTERM ask the work to stop; a second one kills it.
void stop_on_signals(Monitor& monitor);

/// The signal that asked for the stop, or 0.
int received_signal();

}  // namespace glassforge::cli
