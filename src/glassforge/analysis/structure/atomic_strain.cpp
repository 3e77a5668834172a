// Falk and Langer, Phys. Rev. E 57, 7192 (1998); Shimizu, Ogata and Li, Mater. Trans. 48, 2923
// (2007).

#include "glassforge/analysis/structure/atomic_strain.hpp"

#include <Eigen/Core>
#include <Eigen/LU>

#include "glassforge/analysis/structure/frame_matching.hpp"
#include "glassforge/analysis/structure/neighbourhoods.hpp"
#include "glassforge/core/table.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::analysis {
namespace {

struct StrainedBond {
  Eigen::Vector3d before, after;
};

struct LocalStrain {
  double shear = kMissing, d2min_A2 = kMissing;
};

LocalStrain fit_local_strain(const std::vector<StrainedBond>& bonds) {
  constexpr double kFlatNeighbourhood = 1e-8;
  Eigen::Matrix3d spread = Eigen::Matrix3d::Zero(), mapped = Eigen::Matrix3d::Zero();
  for (const auto& [before, after] : bonds) {
    spread.noalias() += before * before.transpose();
    mapped.noalias() += after * before.transpose();
  }
  const double scale = spread.trace() / 3;
  if (spread.determinant() <= kFlatNeighbourhood * scale * scale * scale) return {};

  const Eigen::Matrix3d gradient = mapped * spread.inverse();
  Eigen::Matrix3d deviator = gradient.transpose() * gradient / 2;
  deviator.diagonal().array() -= deviator.trace() / 3;
  LocalStrain strain{.shear = std::sqrt(deviator.squaredNorm() / 2), .d2min_A2 = 0};
  for (const auto& [before, after] : bonds) {
    strain.d2min_A2 += (after - gradient * before).squaredNorm();
  }
  return strain;
}

}  // namespace

AtomicStrain atomic_strain(const atoms::Frame& reference, const atoms::Frame& current,
                           double cutoff_A, const Context& context) {
  require_same_atoms(reference, current, "the reference");
  // Bonds are carried along by the box, and only what is left is taken to its nearest image. That
  // stays right for a large strain, and for a bond that spans most of a thin box.
  const atoms::Box box = unflipped_box(reference, current);
  std::vector<atoms::Vec3> slips(current.size());
  for (std::size_t atom = 0; atom < slips.size(); ++atom) {
    slips[atom] = current.positions[atom] -
                  box.cartesian(reference.box.fractional(reference.positions[atom]));
  }

  AtomicStrain result{.cutoff_A = cutoff_A,
                      .shear_strain = std::vector<double>(current.size()),
                      .d2min_A2 = std::vector<double>(current.size())};
  const atoms::NeighbourSearch search(reference.box, reference.positions, cutoff_A,
                                      context.threads);
  for_each_block(search, context, "Atomic strain", [&](AtomBlock block) {
    std::vector<atoms::Neighbour> neighbours;
    std::vector<StrainedBond> bonds;
    for (const std::uint32_t atom : block) {
      search.around(atom, neighbours);
      bonds.clear();
      for (const atoms::Neighbour& neighbour : neighbours) {
        const atoms::Vec3& before = neighbour.offset;
        const atoms::Vec3 after = box.from_edges(reference.box.in_edges(before)) +
                                  box.nearest_image(slips[neighbour.atom] - slips[atom]);
        bonds.push_back({{before.x, before.y, before.z}, {after.x, after.y, after.z}});
      }
      const LocalStrain strain = fit_local_strain(bonds);
      result.shear_strain[atom] = strain.shear;
      result.d2min_A2[atom] = strain.d2min_A2;
    }
  });

  std::vector<double> shears = learn::known_values(result.shear_strain);
  result.mean_shear_strain = learn::mean(shears);
  result.mean_d2min_A2 = learn::mean(learn::known_values(result.d2min_A2));
  for (double& value : shears) value = std::pow(value - result.mean_shear_strain, 2);
  result.localisation = std::sqrt(learn::mean(shears));
  return result;
}

}  // namespace glassforge::analysis
