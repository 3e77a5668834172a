#pragma once

#include <cstdint>

#include "glassforge/md/cpu/particles.hpp"
#include "glassforge/md/state.hpp"

namespace glassforge::md::cpu {

/// When forces are wanted.
struct Moment {
  atoms::Box box;
  /// Steps done once these forces are in.
  std::int64_t step = 0;
  /// False when a call starts by computing again the forces that the last one ended with.
  bool is_new = false;
  /// The farthest that an atom has just moved.
  double longest_move_A = 0;
};

struct ForceSummary {
  /// The sum of r f over pairs, in eV.
  Tensor virial{};
  /// False only if no two atoms are nearer than kClosestApproach_A.
  bool may_overlap = true;
};

/// Forces on one sample's particles, at one precision.
class ForceField {
 public:
  ForceField() = default;
  ForceField(const ForceField&) = delete;
  ForceField& operator=(const ForceField&) = delete;
  virtual ~ForceField() = default;

  /// Sets the particles' forces, and may change their slots.
  virtual ForceSummary compute(const Moment& moment) = 0;
  /// At the last compute().
  virtual double energy_eV() = 0;
  /// Stores what a later force field needs to go on with the very same sums.
  virtual void save(State& /*state*/) const {}
};

}  // namespace glassforge::md::cpu
