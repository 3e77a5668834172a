#include "glassforge/analysis/structure/voronoi.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/files.hpp"
#include "support/samples.hpp"

namespace glassforge::analysis {
namespace {

double share_of_box_filled(const atoms::Frame& frame, const VoronoiOptions& options = {}) {
  double volume = 0;
  for (const VoronoiCell& cell : voronoi(frame, options).cells) volume += cell.volume_A3;
  return volume / frame.box.volume();
}

TEST(Voronoi, OneAtomOfFccIsARhombicDodecahedron) {
  const atoms::Frame frame = atoms::frame_from_cell({{{0, 1.8, 1.8}, {1.8, 0, 1.8}, {1.8, 1.8, 0}}},
                                                    {true, true, true}, {"Cu"}, {{0, 0, 0}});
  const VoronoiCell cell = voronoi(frame).cells[0];
  EXPECT_NEAR(cell.volume_A3, 11.664, 1e-7);
  EXPECT_EQ(cell.faces, 12);
  EXPECT_EQ(cell.index, (VoronoiIndex{0, 12, 0, 0}));
}

TEST(Voronoi, ThresholdsDropSmallFaces) {
  const atoms::Frame bcc = test::b2_crystal(4, 2);
  EXPECT_EQ(voronoi(bcc).cells[0].index, (VoronoiIndex{0, 6, 0, 8}));
  // The squares of this truncated octahedron have an area of a² / 8.
  EXPECT_EQ(voronoi(bcc, {.face_threshold_A2 = 1.99}).cells[0].faces, 14);
  EXPECT_EQ(voronoi(bcc, {.face_threshold_A2 = 2.01}).cells[0].index, (VoronoiIndex{0, 0, 0, 8}));
  const atoms::Frame fcc = test::rattled(test::fcc_crystal(3.6, 2), 0.005);
  EXPECT_GT(voronoi(fcc).five_fold_symmetry, 0.1);
  for (const VoronoiCell& cell : voronoi(fcc, {.edge_threshold_A = 0.1}).cells) {
    EXPECT_EQ(cell.index, (VoronoiIndex{0, 12, 0, 0}));
  }
}

TEST(Voronoi, TheCentreOfAnIcosahedronHasTwelvePentagons) {
  atoms::Frame frame{.box = {.lengths = {40, 40, 40}}, .species = {{}}};
  frame.add(0, {});
  for (int corner = 0; corner < 12; ++corner) {
    atoms::Vec3 position;
    position[corner % 3] = corner / 3 % 2 ? 1.3 : -1.3;
    position[(corner + 1) % 3] = (corner / 6 ? 1.3 : -1.3) * (1 + std::sqrt(5)) / 2;
    frame.add(0, position);
  }
  const Voronoi result = voronoi(frame);
  EXPECT_EQ(result.cells[0].index, kIcosahedron);
  EXPECT_DOUBLE_EQ(result.icosahedral_fraction, 1.0 / 13);
}

TEST(Voronoi, RadicalPlanesLieWhereTangentsAreEqual) {
  // Layers 2 Å apart: the plane is (4 + 1.2² - 0.8²) / 4 = 1.2 Å from the larger atom.
  const atoms::Frame layers = test::crystal({4, 3, 3}, {{0, 0, 0}, {0.5, 0, 0}}, 1, {{}, {}});
  EXPECT_NEAR(voronoi(layers, {{1.2, 0.8}}).cells[0].volume_A3, 2.4 * 9, 1e-7);
  EXPECT_EQ(voronoi(layers, {{3, 0.8}}).cells[1].volume_A3, 0);
}

RC_GTEST_PROP(Voronoi, CellsFillAnyBox, (std::uint32_t seed)) {
  const atoms::Frame frame = test::awkward_frame(seed);
  RC_ASSERT(std::abs(share_of_box_filled(frame) - 1) < 1e-7);
  RC_ASSERT(std::abs(share_of_box_filled(frame, {{0.5, 1.0 + seed % 4}}) - 1) < 1e-7);
}

TEST(Voronoi, AllButPerfectCrystalsAreSafe) {
  for (int exponent = -15; exponent < -3; ++exponent) {
    for (const atoms::Frame& perfect : {test::fcc_crystal(3.6, 3), test::hcp_crystal(3.2, 3),
                                        test::crystal({3, 3, 3}, {{0, 0, 0}}, 5)}) {
      EXPECT_NEAR(share_of_box_filled(test::rattled(perfect, std::pow(10, exponent))), 1, 1e-7);
    }
  }
}

TEST(Voronoi, CellsReachAcrossVacuum) {
  for (const double noise : {0.0, 0.1}) {
    atoms::Frame frame = test::rattled(test::fcc_crystal(3.6, 4), noise);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      frame.box.lengths[axis] = 150;
      EXPECT_NEAR(share_of_box_filled(frame), 1, 1e-7);
    }
  }
}

TEST(Voronoi, AWallIsNoFace) {
  atoms::Frame frame = test::crystal({3, 3, 3}, {{0.5, 0.5, 0.5}}, 2);
  frame.box.periodic[2] = false;
  EXPECT_EQ(voronoi(frame).cells[0].faces, 5);
}

TEST(Voronoi, TwoAtomsAtOnePointAreNamed) {
  atoms::Frame frame = test::fcc_crystal(3.6, 2);
  frame.add(0, frame.positions[4] + frame.box.edge(1));
  EXPECT_REFUSED(voronoi(frame, {}, {.threads = 2}), "atoms 5 and 33 are at the same point");
}

}  // namespace
}  // namespace glassforge::analysis
