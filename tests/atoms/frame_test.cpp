#include "glassforge/atoms/frame.hpp"

#include <gtest/gtest.h>

#include "support/files.hpp"
#include "support/samples.hpp"

namespace glassforge::atoms {
namespace {

TEST(Frame, CopperHasItsKnownDensity) {
  EXPECT_NEAR(test::fcc_crystal(3.615, 2).density_g_cm3().value_or(0), 8.935, 0.001);
}

TEST(Frame, WrappingCountsCrossings) {
  Frame frame{.box = {.lengths = {10, 10, 10}, .xy = 2}, .species = {{}}, .images = {{1, 0, 0}}};
  frame.add(0, {5, 13, -1});
  wrap(frame);
  EXPECT_EQ(frame.positions[0], (Vec3{3, 3, 9}));
  EXPECT_EQ(frame.images[0], (Image{1, 1, -1}));
}

TEST(Frame, ReplicationScalesTiltsWithTheirEdges) {
  Frame frame{.box = {.lengths = {3, 4, 5}, .xy = 1, .xz = 0.5, .yz = -1}, .species = {{}}};
  frame.add(0, {1, 1, 1});
  frame.velocities = {{1, 2, 3}};
  const Frame tiled = replicate(frame, {1, 2, 3});
  EXPECT_EQ(tiled.box, (Box{.lengths = {3, 8, 15}, .xy = 2, .xz = 1.5, .yz = -3}));
  EXPECT_EQ(tiled.ids.back(), 6);
  EXPECT_EQ(tiled.positions.back(), (Vec3{3, 3, 11}));
  EXPECT_EQ(tiled.velocities.size(), 6);
  EXPECT_REFUSED(replicate(frame, {100000, 100000, 100000}), "more than the limit");
  EXPECT_REFUSED(replicate(frame, {1, 0, 1}), "at least 1");
}

TEST(Frame, ACellOfAnyOrientationKeepsItsFractions) {
  for (const double hand : {1, -1}) {
    const std::array<Vec3, 3> edges = {{{0, 1.8, 1.8}, {1.8, 0, 1.8}, {1.8 * hand, 1.8 * hand, 0}}};
    const Vec3 position = 0.1 * edges[0] + 0.2 * edges[1] + 0.7 * edges[2];
    const Frame frame = frame_from_cell(edges, {true, true, true}, {"Cu"}, {position});
    EXPECT_NEAR(frame.box.volume(), 11.664, 1e-12);
    EXPECT_LT(norm(frame.box.fractional(frame.positions[0]) - Vec3{0.1, 0.2, 0.7}), 1e-12);
    EXPECT_LT(norm(align_cell(edges).from_box(frame.positions[0]) - position), 1e-12);
  }
  EXPECT_REFUSED(align_cell({{{1, 0, 0}, {0, 1, 0}, {1, 1, 0}}}), "no volume");
}

}  // namespace
}  // namespace glassforge::atoms
