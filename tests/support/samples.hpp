#pragma once

// Small arrangements of atoms whose answers are known.

#include <vector>

#include "glassforge/atoms/frame.hpp"
#include "glassforge/core/random.hpp"

namespace glassforge::test {

/// Copies of an orthogonal cell. The basis is in fractions of it; its atoms take the types in turn.
inline atoms::Frame crystal(const atoms::Vec3& cell, const std::vector<atoms::Vec3>& basis,
                            int copies, std::vector<atoms::Species> species = {{"Cu", 63.546}}) {
  atoms::Frame frame{.box = {.lengths = cell}, .species = std::move(species)};
  for (const atoms::Vec3& fraction : basis) {
    frame.add(frame.size() % frame.species.size(), frame.box.cartesian(fraction));
  }
  return replicate(frame, {copies, copies, copies});
}

inline atoms::Frame fcc_crystal(double a, int copies) {
  return crystal({a, a, a}, {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}}, copies);
}

inline atoms::Frame b2_crystal(double a, int copies) {
  return crystal({a, a, a}, {{0, 0, 0}, {0.5, 0.5, 0.5}}, copies, {{"Cu", 63.546}, {"Zr", 91.224}});
}

inline atoms::Frame hcp_crystal(double a, int copies) {
  return crystal({a, a * std::sqrt(3.0), a * std::sqrt(8.0 / 3)},
                 {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 1.0 / 6, 0.5}, {0, 2.0 / 3, 0.5}}, copies);
}

/// Each coordinate is moved by Gaussian noise.
inline atoms::Frame rattled(atoms::Frame frame, double sigma_A, std::uint64_t seed = 1) {
  Random random(seed, "rattle");
  for (atoms::Vec3& position : frame.positions) {
    position += sigma_A * atoms::Vec3{random.normal(), random.normal(), random.normal()};
  }
  return frame;
}

/// Cu and Zr in turn, anywhere in the box.
inline atoms::Frame ideal_gas(const atoms::Box& box, std::size_t count, std::uint64_t seed = 1) {
  Random random(seed, "gas");
  atoms::Frame frame{.box = box, .species = {{"Cu", 63.546}, {"Zr", 91.224}}};
  while (frame.size() < count) {
    frame.add(frame.size() % 2,
              box.cartesian({random.uniform(), random.uniform(), random.uniform()}));
  }
  return frame;
}

/// Thin or thick, upright or tilted, and open along some axes; its atoms are unwrapped.
inline atoms::Frame awkward_frame(std::uint64_t seed) {
  Random random(seed, "awkward");
  atoms::Box box;
  const double tilt = random.below(3) == 0 ? 0 : 4;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.origin[axis] = random.uniform(-20, 20);
    box.lengths[axis] = 2.5 * std::pow(10, random.uniform());
    box.periodic[axis] = random.below(5) > 0;
  }
  for (double* value : {&box.xy, &box.xz, &box.yz}) *value = tilt * random.uniform(-1, 1);
  atoms::Frame frame = ideal_gas(box, 2 + random.below(25), seed);
  for (atoms::Vec3& position : frame.positions) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (box.periodic[axis]) position += (random.below(3) - 1.0) * box.edge(axis);
    }
  }
  return frame;
}

}  // namespace glassforge::test
