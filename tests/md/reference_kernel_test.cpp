#include "glassforge/md/reference_kernel.hpp"

#include "glassforge/core/constants.hpp"
#include "glassforge/md/calculator.hpp"
#include "glassforge/md/minimise.hpp"
#include "glassforge/md/potentials/zhou2004.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

namespace glassforge::md {
namespace {

const Potential& zhou_cu_zr() {
  static const Potential potential = zhou2004(std::vector<std::string>{"Cu", "Zr"});
  return potential;
}

/// Thinner than the cutoff, and tilted.
atoms::Frame thin_tilted_alloy() {
  atoms::Frame frame = test::rattled(test::b2_crystal(3.2, 2), 0.12);
  frame.box.xy = 0.5;
  frame.box.xz = -0.3;
  frame.box.yz = 0.2;
  return frame;
}

double reference_energy(const atoms::Frame& frame) {
  return evaluate_reference(zhou_cu_zr(), frame).energy_eV;
}

TEST(ReferenceKernel, ForcesAreTheEnergysGradient) {
  const atoms::Frame frame = thin_tilted_alloy();
  const Evaluation found = evaluate_reference(zhou_cu_zr(), frame);
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    const auto moved = [&](double by) {
      atoms::Frame copy = frame;
      copy.positions[atom][atom % 3] += by;
      return reference_energy(copy);
    };
    EXPECT_NEAR(found.forces_eV_per_A[atom][atom % 3], (moved(-1e-6) - moved(1e-6)) / 2e-6, 1e-6);
  }
}

TEST(ReferenceKernel, StressIsTheEnergysStrainDerivative) {
  const atoms::Frame frame = thin_tilted_alloy();
  const Tensor stress = evaluate_reference(zhou_cu_zr(), frame).stress_GPa;
  constexpr std::array<std::array<std::size_t, 2>, 6> kAxes = {
      {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}}};
  for (std::size_t part = 0; part < 6; ++part) {
    const auto strained = [&](double strain) {
      const auto deform = [&](atoms::Vec3 v) {
        v[kAxes[part][0]] += strain * v[kAxes[part][1]];
        return v;
      };
      atoms::Frame copy = frame;
      const auto [a, b, c] = std::array{deform(frame.box.edge(0)), deform(frame.box.edge(1)),
                                        deform(frame.box.edge(2))};
      copy.box = {.lengths = {a.x, b.y, c.z}, .xy = b.x, .xz = c.x, .yz = c.y};
      for (atoms::Vec3& position : copy.positions) position = deform(position);
      return reference_energy(copy);
    };
    const double slope = (strained(1e-7) - strained(-1e-7)) / 2e-7;
    EXPECT_NEAR(stress[part], slope / frame.box.volume() * kGPa_per_eV_A3, 1e-5) << part;
  }
}

TEST(ReferenceKernel, CountsEveryImageOfAThinBoxWithAnyThreads) {
  const atoms::Frame cell = test::rattled(test::b2_crystal(3.2, 1), 0.1);
  const atoms::Frame block = atoms::replicate(cell, {7, 7, 7});
  EXPECT_NEAR(reference_energy(block), 343 * reference_energy(cell), 1e-9);
  EXPECT_EQ(evaluate_reference(zhou_cu_zr(), block, 3).energy_eV, reference_energy(block));
}

TEST(ReferenceKernel, NamesTwoAtomsAtOnePoint) {
  atoms::Frame frame = test::b2_crystal(3.2, 2);
  frame.positions[6] = frame.positions[2];
  EXPECT_REFUSED(reference_energy(frame), "atoms 3 and 7 are at one point");
}

TEST(Calculator, FollowsTheElementsOfEachFrame) {
  Calculator calculator("zhou2004", {.precision = Precision::double_});
  // Copper's cohesive energy, to which the potential was fitted.
  EXPECT_NEAR(calculator.evaluate(test::fcc_crystal(3.615, 1)).energy_eV / 4, -3.54, 1e-3);
  EXPECT_EQ(calculator.evaluate(thin_tilted_alloy()).energy_eV,
            reference_energy(thin_tilted_alloy()));
}

TEST(Minimise, FindsCoppersLatticeInEitherPrecision) {
  const Potential copper = zhou2004(std::vector<std::string>{"Cu"});
  for (const Precision precision : {Precision::mixed, Precision::double_}) {
    const EngineOptions engine{.precision = precision};
    const atoms::Frame start = test::rattled(test::fcc_crystal(3.7, 3), 0.1);
    EXPECT_EQ(minimise(copper, engine, start).frame.box, start.box);

    const Minimum minimum = minimise(copper, engine, start, {.relax_box = true});
    EXPECT_TRUE(minimum.converged);
    EXPECT_LT(minimum.evaluations, 100);
    EXPECT_NEAR(minimum.evaluation.energy_eV / 108, -3.54, 1e-3);
    for (std::size_t k = 0; k < 3; ++k) EXPECT_NEAR(minimum.frame.box.lengths[k] / 3, 3.615, 1e-3);
    EXPECT_FALSE(minimise(copper, engine, start, {.most_evaluations = 3}).converged);
  }
}

}  // namespace
}  // namespace glassforge::md
