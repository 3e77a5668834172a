#include "glassforge/md/reference_kernel.hpp"

#include <algorithm>

#include "glassforge/atoms/neighbours.hpp"
#include "glassforge/core/constants.hpp"
#include "glassforge/core/context.hpp"

namespace glassforge::md {
namespace {

/// Sums are taken block by block, so that their order does not depend on the threads.
constexpr std::size_t kReferenceBlockAtoms = 256;

struct ReferenceSums {
  double energy = 0;
  Tensor virial{};
};

class ReferenceKernel {
 public:
  using Neighbours = std::vector<atoms::Neighbour>;

  ReferenceKernel(const Potential& potential, const atoms::Frame& frame)
      : potential_(potential), frame_(frame), embedding_slopes_(frame.size()) {}

  void embed(std::size_t i, const Neighbours& neighbours, ReferenceSums& sums) {
    double rho = 0;
    for (const atoms::Neighbour& j : neighbours) {
      if (j.distance_squared == 0) {
        refuse("atoms {} and {} are at one point; remove one of them", frame_.ids[i],
               frame_.ids[j.atom]);
      }
      const double r = std::sqrt(j.distance_squared);
      rho += potential_.density(frame_.types[j.atom], frame_.types[i], r).value;
    }
    const ValueAndSlope embedding = potential_.embedding(frame_.types[i], rho);
    embedding_slopes_[i] = embedding.slope;
    sums.energy += embedding.value;
  }

  /// Each atom takes half of a pair's energy and virial.
  atoms::Vec3 force(std::size_t i, const Neighbours& neighbours, ReferenceSums& sums) const {
    const std::size_t a = frame_.types[i];
    atoms::Vec3 total;
    for (const atoms::Neighbour& j : neighbours) {
      const std::size_t b = frame_.types[j.atom];
      const double r = std::sqrt(j.distance_squared);
      const ValueAndSlope pair = potential_.pair(a, b, r);
      const double slope = pair.slope + embedding_slopes_[i] * potential_.density(b, a, r).slope +
                           embedding_slopes_[j.atom] * potential_.density(a, b, r).slope;
      const atoms::Vec3& d = j.offset;
      const atoms::Vec3 pull = d * (slope / r);
      total += pull;
      sums.energy += pair.value / 2;
      const Tensor virial = {pull.x * d.x, pull.y * d.y, pull.z * d.z,
                             pull.x * d.y, pull.x * d.z, pull.y * d.z};
      for (std::size_t k = 0; k < virial.size(); ++k) sums.virial[k] += virial[k] / 2;
    }
    return total;
  }

 private:
  const Potential& potential_;
  const atoms::Frame& frame_;
  std::vector<double> embedding_slopes_;
};

}  // namespace

Evaluation evaluate_reference(const Potential& potential, const atoms::Frame& frame, int threads) {
  const atoms::NeighbourSearch search(frame.box, frame.positions, potential.cutoff_A);
  std::vector<ReferenceSums> blocks((frame.size() + kReferenceBlockAtoms - 1) /
                                    kReferenceBlockAtoms);
  const auto for_each_atom = [&](auto visit) {
    parallel_for(blocks.size(), threads, [&](std::size_t block) {
      ReferenceKernel::Neighbours neighbours;
      ReferenceSums sums = blocks[block];
      const std::size_t end = std::min(frame.size(), (block + 1) * kReferenceBlockAtoms);
      for (std::size_t place = block * kReferenceBlockAtoms; place < end; ++place) {
        const std::size_t atom = search.spatial_order()[place];
        search.around(atom, neighbours);
        visit(atom, neighbours, sums);
      }
      blocks[block] = sums;
    });
  };

  ReferenceKernel kernel(potential, frame);
  Evaluation result;
  result.forces_eV_per_A.resize(frame.size());
  for_each_atom([&](std::size_t atom, const auto& neighbours, ReferenceSums& sums) {
    kernel.embed(atom, neighbours, sums);
  });
  for_each_atom([&](std::size_t atom, const auto& neighbours, ReferenceSums& sums) {
    result.forces_eV_per_A[atom] = kernel.force(atom, neighbours, sums);
  });
  for (const ReferenceSums& block : blocks) {
    result.energy_eV += block.energy;
    for (std::size_t k = 0; k < block.virial.size(); ++k) {
      result.stress_GPa[k] += block.virial[k] * kGPa_per_eV_A3 / frame.box.volume();
    }
  }
  return result;
}

}  // namespace glassforge::md
