#pragma once

#include <span>

#include "glassforge/commands/command.hpp"
#include "glassforge/core/chemistry/composition.hpp"

namespace glassforge::commands {

Option charge_option();

/// Refuses --table charge without --charge-g.
void require_charge_for_table(const Arguments& arguments);

/// Adds the grams of each element to the alloys' table, and gives the weighing sheet, "charge".
Table weigh_out(std::span<const Composition> alloys, double charge_g, Table& listed);

}  // namespace glassforge::commands
