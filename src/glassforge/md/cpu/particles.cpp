#include "glassforge/md/cpu/particles.hpp"

#include "glassforge/core/constants.hpp"

namespace glassforge::md::cpu {

void Particles::load(const atoms::Frame& frame, std::span<const double> masses_amu) {
  const std::size_t count = frame.size();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (auto* columns : {&positions, &velocities, &forces}) (*columns)[axis].reset(count);
    for (std::size_t atom = 0; atom < count; ++atom) {
      positions[axis][atom] = frame.positions[atom][axis];
      velocities[axis][atom] = frame.velocities.empty() ? 0 : frame.velocities[atom][axis];
    }
  }
  masses.reset(count);
  types.reset(count);
  atoms.reset(count);
  for (std::size_t atom = 0; atom < count; ++atom) {
    types[atom] = frame.types[atom];
    masses[atom] = masses_amu[types[atom]] * kEV_per_amu_A2_fs2;
    atoms[atom] = static_cast<std::uint32_t>(atom);
  }
}

void unsort(const Particles& particles, const Columns<double>& columns,
            std::vector<atoms::Vec3>& vectors) {
  vectors.resize(particles.size());
  for (std::size_t slot = 0; slot < particles.size(); ++slot) {
    vectors[particles.atoms[slot]] = {columns[0][slot], columns[1][slot], columns[2][slot]};
  }
}

}  // namespace glassforge::md::cpu
