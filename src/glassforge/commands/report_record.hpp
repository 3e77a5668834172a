#pragma once

#include <string>
#include <utility>
#include <vector>

#include "glassforge/commands/command.hpp"

namespace glassforge::commands {

/// What a report says of its origin: the command line, the defaults taken, the version, and each
/// input file's size and checksum.
std::vector<std::pair<std::string, std::string>> report_record(const Command& command,
                                                               const Arguments& arguments);

/// The page that --report asks for.
void write_report(const Path& path, const Command& command, const Arguments& arguments,
                  const Result& result);

}  // namespace glassforge::commands
