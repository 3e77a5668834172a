#include "glassforge/md/cuda/force_check.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/core/error.hpp"
#include "glassforge/md/potentials/pair_fit.hpp"

namespace glassforge::md::cuda {

void check_against_cpu(const Evaluation& on_card, const Evaluation& on_cpu,
                       std::string_view card_name) {
  const auto require = [&](std::string_view what, double error, double allowed,
                           std::string_view unit) {
    if (std::abs(error) <= allowed) return;
    fail(
        "the check of {} against the CPU failed: its {} by {:.3g} {}, and {:.3g} is allowed; the "
        "card, its driver or this build is at fault, so use --device cpu",
        card_name, what, std::abs(error), unit, allowed);
  };
  std::vector<atoms::Vec3> errors = on_card.forces_eV_per_A;
  for (std::size_t atom = 0; atom < errors.size(); ++atom)
    errors[atom] -= on_cpu.forces_eV_per_A[atom];
  // A run's first forces come from the small tables however weak they are, hence the floor.
  const double allowed =
      std::max(1e-3 * rms_force(on_cpu.forces_eV_per_A), 2 * kSmallGridError_eV_per_A);
  require("forces differ", rms_force(errors), allowed, "eV/Å (RMS)");

  // The relative terms matter only for energies and stresses that are far from any solid's.
  const auto count = static_cast<double>(errors.size());
  require("energy differs", (on_card.energy_eV - on_cpu.energy_eV) / count,
          std::max(1e-4, 1e-5 * std::abs(on_cpu.energy_eV) / count), "eV an atom");
  double stress = 0;
  for (const double part : on_cpu.stress_GPa) stress = std::max(stress, std::abs(part));
  for (std::size_t part = 0; part < on_cpu.stress_GPa.size(); ++part) {
    require("stress differs", on_card.stress_GPa[part] - on_cpu.stress_GPa[part],
            std::max(0.005, 1e-4 * stress), "GPa");
  }
}

}  // namespace glassforge::md::cuda
