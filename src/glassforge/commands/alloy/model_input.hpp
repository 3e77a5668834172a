#pragma once

// What the commands that use a model of alloys share.

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "glassforge/alloy/model.hpp"
#include "glassforge/commands/command.hpp"

namespace glassforge::commands {

Option model_option();
std::shared_ptr<const alloy::Model> read_model(const Arguments& arguments);

Option properties_option();
/// All that the model can predict unless --properties says less; glass formation whenever it can.
alloy::Request read_request(const Arguments& arguments, const alloy::Model& model);

/// The table "nearest": for each alloy, the `count` nearest public measurements with their values
/// and sources. Nothing until they have been fetched.
std::optional<Table> nearest_table(std::span<const Composition> alloys, std::size_t count,
                                   const alloy::Request& request, const Context& context);

}  // namespace glassforge::commands
