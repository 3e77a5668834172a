#pragma once

#include "glassforge/commands/arguments.hpp"
#include "glassforge/core/reading/sheet.hpp"

namespace glassforge::commands {

/// The value of a table option: a file, or a frame from Python.
inline Sheet read_sheet(const Value& value) {
  return value.table ? Sheet(*value.table, value.text) : Sheet::read(value.text);
}

}  // namespace glassforge::commands
