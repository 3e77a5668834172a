#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "glassforge/core/files.hpp"
#include "glassforge/md/potentials/spline.hpp"

namespace glassforge::md {

/// The place of an unordered pair of species.
inline std::size_t pair_index(std::size_t a, std::size_t b) {
  return a >= b ? a * (a + 1) / 2 + b : b * (b + 1) / 2 + a;
}

/// An embedded-atom potential, in eV and Å. Atom i, of species a, has the energy
///
///     embedding(a, rho) + 1/2 sum_j pair(a, b, r_ij),   rho = sum_j density(b, a, r_ij)
///
/// over its neighbours j, of species b, with r_ij < cutoff_A. A species is an index into `symbols`.
struct Potential {
  /// A built-in or downloaded potential's name, or the file's.
  std::string name;
  /// SHA-256 of the file, or of a built-in potential's parameters.
  std::string checksum;
  /// What results from this potential must state; usually empty.
  std::string caveat;

  std::vector<std::string> symbols;
  std::vector<double> masses_amu;
  double cutoff_A = 0;
  /// eam/fs: an atom's contribution to the density also depends on the species that receives it.
  bool density_depends_on_host = false;

  std::vector<Spline> embedding_tables;
  /// At [source * species() + host], or at [source] unless density_depends_on_host.
  std::vector<Spline> density_tables;
  /// r times the pair energy, at [pair_index(a, b)].
  std::vector<Spline> scaled_pair_tables;

  std::size_t species() const { return symbols.size(); }

  const Spline& density_table(std::size_t source, std::size_t host) const {
    return density_tables[density_depends_on_host ? source * species() + host : source];
  }
  const Spline& scaled_pair_table(std::size_t a, std::size_t b) const {
    return scaled_pair_tables[pair_index(a, b)];
  }

  /// Linear beyond the table's end; the first cubic goes on for negative densities.
  ValueAndSlope embedding(std::size_t a, double rho) const {
    return embedding_tables[a].view().extended(rho);
  }
  ValueAndSlope density(std::size_t source, std::size_t host, double r) const {
    return density_table(source, host)(r);
  }
  ValueAndSlope pair(std::size_t a, std::size_t b, double r) const {
    const ValueAndSlope scaled = scaled_pair_table(a, b)(r);
    const double energy = scaled.value / r;
    return {energy, (scaled.slope - energy) / r};
  }

  /// Refuses an element that the potential lacks.
  std::size_t species_of(std::string_view symbol) const;

  /// The same potential for these elements alone, in this order. Refuses those that it lacks.
  Potential select(std::span<const std::string> wanted) const;
};

/// An eam/alloy, eam/fs or one-element eam file, plain or gzipped. Its content tells which.
Potential read_setfl(const Path& path);

}  // namespace glassforge::md
