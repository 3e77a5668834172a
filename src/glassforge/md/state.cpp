#include "glassforge/md/state.hpp"

#include <cmath>

#include "glassforge/core/error.hpp"
#include "glassforge/md/dynamics.hpp"

namespace glassforge::md {
namespace {

double mass_of_atom(const atoms::Frame& frame, std::size_t atom) {
  const std::size_t type = frame.types[atom];
  const double mass_amu = frame.species[type].mass_amu;
  if (!(mass_amu > 0))
    refuse("{} has no mass; name the element with --types", frame.type_name(type));
  return mass_amu * kEV_per_amu_A2_fs2;
}

}  // namespace

State start_state(atoms::Frame frame, std::uint64_t seed) {
  frame.velocities.resize(frame.size());
  return {.frame = std::move(frame), .seed = seed};
}

double temperature_K(const atoms::Frame& frame) {
  Bulk bulk;
  bulk.atoms = static_cast<double>(frame.size());
  double twice_kinetic = 0;
  for (std::size_t atom = 0; atom < frame.velocities.size(); ++atom) {
    twice_kinetic +=
        mass_of_atom(frame, atom) * dot(frame.velocities[atom], frame.velocities[atom]);
  }
  return twice_kinetic / bulk.freedoms() / kBoltzmann_eV_per_K;
}

void draw_velocities(atoms::Frame& frame, double kelvin, std::uint64_t seed) {
  if (!std::isfinite(kelvin) || kelvin < 0) {
    refuse("the temperature must be 0 K or more, not {} K", kelvin);
  }
  frame.velocities.assign(frame.size(), {});
  if (frame.size() < 2) return;
  atoms::Vec3 momentum;
  double total_mass = 0;
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    Random random(seed, "velocities", atom);
    const double mass = mass_of_atom(frame, atom);
    const atoms::Vec3 normal{random.normal(), random.normal(), random.normal()};
    frame.velocities[atom] = normal / std::sqrt(mass);
    momentum += frame.velocities[atom] * mass;
    total_mass += mass;
  }
  for (atoms::Vec3& velocity : frame.velocities) velocity -= momentum / total_mass;
  const double scale = std::sqrt(kelvin / temperature_K(frame));
  for (atoms::Vec3& velocity : frame.velocities) velocity *= scale;
}

}  // namespace glassforge::md
