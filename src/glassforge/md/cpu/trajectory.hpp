#pragma once

#include <vector>

#include "glassforge/md/cpu/force_field.hpp"
#include "glassforge/md/cpu/sweeps.hpp"
#include "glassforge/md/cpu/team.hpp"
#include "glassforge/md/engine.hpp"

namespace glassforge::md::cpu {

/// Makes a job's steps on `particles`, which hold its state's atoms. The state changes only if all
/// steps succeed.
std::vector<Sample> run_trajectory(const Job& job, Particles& particles, ForceField& field,
                                   const Sweeps& sweeps, Team& team);

}  // namespace glassforge::md::cpu
