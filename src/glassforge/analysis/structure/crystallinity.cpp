// Solid-like bonds as in ten Wolde, Ruiz-Montero and Frenkel, J. Chem. Phys. 104, 9932 (1996).
// Frank-Kasper phases have none, and are told by the shells of Acta Crystallogr. 11, 184 (1958).

#include "glassforge/analysis/structure/crystallinity.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "glassforge/analysis/structure/neighbourhoods.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::analysis {
namespace {

// The shell ends at a multiple of the mean distance of the nearest twelve. That takes in the 12
// neighbours of fcc and hcp and the 14 of bcc, at any density.
constexpr std::size_t kScaleNeighbours = 12;
constexpr double kShellEnd = 1.25;
constexpr std::size_t kMostShellAtoms = 19;
constexpr double kSolidBondCorrelation = 0.5;
constexpr std::size_t kFewestSolidBonds = 4;

using Harmonics6 = std::array<float, 13>;

struct BondOrder {
  Harmonics6 direction{};  ///< Of unit length.
  std::uint32_t bonds = 0;
  bool frank_kasper = false;
  std::array<std::uint32_t, kMostShellAtoms> partners;
};

// Adds the real spherical harmonics of degree 6, scaled so that their squares sum to 1.
void add_harmonics(const atoms::Vec3& unit, std::array<double, 13>& sums) {
  const double z = unit.z, zz = z * z;
  const std::array<double, 6> legendre = {
      0.5728219618694800 * z * ((33 * zz - 30) * zz + 5),  // sqrt(21) / 8
      0.4528555233184199 * ((33 * zz - 18) * zz + 1),      // sqrt(210) / 32
      0.9057110466368399 * z * (11 * zz - 3),              // sqrt(210) / 16
      0.4960783708246107 * (11 * zz - 1),                  // sqrt(63) / 16
      2.3268138086232857 * z,                              // sqrt(1386) / 16
      0.6716932893813962};                                 // sqrt(462) / 32
  sums[0] += (((231 * zz - 315) * zz + 105) * zz - 5) / 16;
  double real = 1, imaginary = 0;
#pragma GCC unroll 6
  for (std::size_t m = 0; m < 6; ++m) {
    const double next = real * unit.x - imaginary * unit.y;
    imaginary = real * unit.y + imaginary * unit.x;
    real = next;
    sums[2 * m + 1] += legendre[m] * real;
    sums[2 * m + 2] += legendre[m] * imaginary;
  }
}

// A Frank-Kasper shell is all triangles: five meet at twelve of its atoms, and six at up to four.
bool is_frank_kasper_shell(std::span<const atoms::Vec3> directions) {
  // Adjacent atoms are up to 65° apart in the Laves phases, and the next ones 95° or more.
  constexpr double kAdjacentCosine = 0.2;
  if (directions.size() < 12 || directions.size() > 16) return false;
  std::size_t five_fold = 0;
  for (const atoms::Vec3& one : directions) {
    int adjacent = -1;
    for (const atoms::Vec3& other : directions) adjacent += dot(one, other) > kAdjacentCosine;
    if (adjacent != 5 && adjacent != 6) return false;
    five_fold += adjacent == 5;
  }
  return five_fold == 12;
}

// Returns q6.
double measure_shell(const atoms::NeighbourSearch& search, std::size_t atom, atoms::SiteHits& hits,
                     NearestFirst& nearest_first, BondOrder& order) {
  search.find_sites(atom, search.reach(), atoms::NeighbourSearch::Layers::all, hits);
  const std::vector<double>& squares = hits.distances_squared;
  auto nearest = nearest_first({squares.data(), hits.count});
  while (!nearest.empty() && squares[nearest.front()] < 1e-12) nearest = nearest.subspan(1);
  if (nearest.empty()) return 0;

  const std::size_t counted = std::min(nearest.size(), kScaleNeighbours);
  double distances = 0;
  for (const std::uint32_t hit : nearest.first(counted)) distances += std::sqrt(squares[hit]);
  const double shell_end = kShellEnd * distances / counted;

  const atoms::Vec3 centre = search.sites().position(search.site_of(atom));
  std::array<double, 13> sums{};
  std::array<atoms::Vec3, kMostShellAtoms> directions;
  for (const std::uint32_t hit : nearest.first(std::min(nearest.size(), kMostShellAtoms))) {
    if (squares[hit] > shell_end * shell_end) break;
    const std::size_t site = hits.sites[hit];
    directions[order.bonds] =
        (search.sites().position(site) - centre) * (1 / std::sqrt(squares[hit]));
    add_harmonics(directions[order.bonds], sums);
    order.partners[order.bonds++] = search.sites().atoms[site];
  }
  order.frank_kasper = is_frank_kasper_shell(std::span(directions).first(order.bonds));
  double length = 0;
  for (const double sum : sums) length += sum * sum;
  length = std::sqrt(length);
  if (length == 0) return 0;
  for (std::size_t m = 0; m < sums.size(); ++m) order.direction[m] = sums[m] * (1 / length);
  return length / order.bonds;
}

bool is_solid_like(const std::vector<BondOrder>& orders, std::size_t atom) {
  const BondOrder& own = orders[atom];
  std::size_t solid_bonds = 0;
  std::size_t frank_kasper_partners = 0;
  for (std::size_t bond = 0; bond < own.bonds; ++bond) {
    const Harmonics6& other = orders[own.partners[bond]].direction;
    float correlation = 0;
    for (std::size_t m = 0; m < other.size(); ++m) correlation += own.direction[m] * other[m];
    solid_bonds += correlation > kSolidBondCorrelation;
    frank_kasper_partners += orders[own.partners[bond]].frank_kasper;
  }
  // A glass has many such shells too, but hardly any that are surrounded by their like.
  if (4 * frank_kasper_partners > 3 * std::size_t{own.bonds}) return true;
  return solid_bonds >= kFewestSolidBonds && 2 * solid_bonds > own.bonds;
}

// The shell's vote drops the lone solid-like atoms of a glass, and takes in the atoms of a hot
// crystal that are caught far from their sites.
bool most_are_solid_like(const BondOrder& order, const std::vector<std::uint8_t>& solid_like,
                         std::size_t atom) {
  std::size_t votes = solid_like[atom];
  for (std::size_t bond = 0; bond < order.bonds; ++bond) votes += solid_like[order.partners[bond]];
  return 2 * votes > order.bonds + 1;
}

}  // namespace

Crystallinity crystallinity(const atoms::Frame& frame, const Context& context) {
  constexpr double kNeighboursPastShell = 24;
  const atoms::NeighbourSearch search =
      search_for_about(frame, kNeighboursPastShell, context.threads);
  Crystallinity result{.crystalline = std::vector<double>(frame.size()),
                       .q6 = std::vector<double>(frame.size())};
  std::vector<BondOrder> orders(frame.size());
  for_each_block(search, context, "Bond order", [&](AtomBlock block) {
    atoms::SiteHits hits;
    NearestFirst nearest_first;
    for (const std::uint32_t atom : block) {
      result.q6[atom] = measure_shell(search, atom, hits, nearest_first, orders[atom]);
    }
  });
  std::vector<std::uint8_t> solid_like(frame.size());
  for_each_block(search, context, "Solid-like bonds", [&](AtomBlock block) {
    for (const std::uint32_t atom : block) solid_like[atom] = is_solid_like(orders, atom);
  });
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    result.crystalline[atom] = most_are_solid_like(orders[atom], solid_like, atom);
  }
  result.fraction = learn::mean(result.crystalline);
  return result;
}

}  // namespace glassforge::analysis
