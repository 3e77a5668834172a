#include "glassforge/atoms/neighbours.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "support/files.hpp"
#include "support/samples.hpp"

namespace glassforge::atoms {
namespace {

using AtomCopy = std::pair<std::uint32_t, Image>;

std::vector<AtomCopy> by_brute_force(const Frame& frame, std::size_t centre, double radius) {
  Image most{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (frame.box.periodic[axis])
      most[axis] = static_cast<int>(radius / frame.box.widths()[axis]) + 3;
  }
  std::vector<AtomCopy> found;
  for (std::uint32_t atom = 0; atom < frame.size(); ++atom) {
    for (int a = -most[0]; a <= most[0]; ++a) {
      for (int b = -most[1]; b <= most[1]; ++b) {
        for (int c = -most[2]; c <= most[2]; ++c) {
          const double distance = norm(frame.positions[atom] + frame.box.translation({a, b, c}) -
                                       frame.positions[centre]);
          if (distance > 0 && distance < radius) found.push_back({atom, {a, b, c}});
        }
      }
    }
  }
  return found;
}

RC_GTEST_PROP(Neighbours, AgreeWithBruteForce, (std::uint32_t seed)) {
  const Frame frame = test::awkward_frame(seed);
  const double radius = 1 + seed % 7;
  std::vector<Neighbour> neighbours;
  NeighbourSearch(frame.box, frame.positions, 7.5).around(1, radius, neighbours);
  std::vector<AtomCopy> found;
  for (const auto& [offset, square, atom, shift] : neighbours) {
    found.emplace_back(atom, shift);
    const Vec3 expected = frame.positions[atom] + frame.box.translation(shift) - frame.positions[1];
    RC_ASSERT(norm(offset - expected) < 1e-12);
    RC_ASSERT(std::abs(square - dot(expected, expected)) < 1e-11);
  }
  std::sort(found.begin(), found.end());
  RC_ASSERT(found == by_brute_force(frame, 1, radius));
}

RC_GTEST_PROP(Neighbours, UpperLayersHoldHalfOfTheOtherPairs, (std::uint32_t seed)) {
  using enum NeighbourSearch::Layers;
  // A crystal has atoms right on the boundaries of layers.
  const Frame frame = seed % 2 ? test::awkward_frame(seed) : test::fcc_crystal(3.6, 1 + seed % 3);
  const NeighbourSearch search(frame.box, frame.positions, 3 + seed % 5 + 0.01);
  const auto pairs = [&](NeighbourSearch::Layers layers) {
    SiteHits hits;
    std::size_t sum = 0;
    for (std::size_t atom = 0; atom < frame.size(); ++atom) {
      search.find_sites(atom, search.reach(), layers, hits);
      sum += hits.count;
    }
    return sum;
  };
  RC_ASSERT(pairs(all) == pairs(own) + 2 * pairs(above));
}

TEST(Neighbours, OneFccCellHas42Within5Angstroms) {
  const Frame frame = test::fcc_crystal(3.6, 1);
  std::vector<Neighbour> neighbours;
  NeighbourSearch(frame.box, frame.positions, 5).around(0, neighbours);
  EXPECT_EQ(neighbours.size(), 42);
}

TEST(Neighbours, AtomsFarOutsideAnOpenBoxFindEachOther) {
  const Box box{.lengths = {10, 10, 10}, .periodic = {false, false, false}};
  const std::vector<Vec3> positions = {{1, 1, 1}, {-500, 1e5, 70}, {-502, 1e5, 71}};
  std::vector<Neighbour> neighbours;
  NeighbourSearch(box, positions, 3).around(1, neighbours);
  ASSERT_EQ(neighbours.size(), 1);
  EXPECT_EQ(neighbours[0].atom, 2);
}

TEST(Neighbours, ARangeOfCountlessBoxesIsRefused) {
  const Frame frame = test::fcc_crystal(0.01, 1);
  EXPECT_REFUSED(NeighbourSearch(frame.box, frame.positions, 10), "too many copies");
}

}  // namespace
}  // namespace glassforge::atoms
