#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cstdlib>

#include "glassforge/atoms/frame_files.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

namespace glassforge::atoms {
namespace {

Frame moving_frame(std::uint64_t seed) {
  Frame frame = test::awkward_frame(seed);
  for (const Vec3& position : frame.positions) frame.velocities.push_back(position / 1e4);
  frame.images.assign(frame.size(), {1, 0, -2});
  frame.box.periodic = {true, true, true};
  frame.step = 12;
  return frame;
}

// The largest difference in where the atoms have got to, and in their velocities.
double largest_difference(const Frame& a, const Frame& b) {
  if (a.ids != b.ids || a.types != b.types) return 1;
  const bool unwrap = !a.images.empty() && !b.images.empty();
  double largest = std::abs(a.box.volume() / b.box.volume() - 1);
  for (std::size_t atom = 0; atom < a.size(); ++atom) {
    Vec3 gap = a.positions[atom] - b.positions[atom];
    if (unwrap) gap += a.box.translation(a.images[atom]) - b.box.translation(b.images[atom]);
    largest = std::max({largest, norm(gap), norm(a.velocities[atom] - b.velocities.at(atom))});
  }
  return largest;
}

RC_GTEST_PROP(Writing, WhatIsWrittenReadsBack, (std::uint32_t seed)) {
  const std::array names = {"a.data", "a.dump", "a.xyz", "a.lmp.gz", "a.DUMP.gz", "a.extxyz.gz"};
  const test::Scratch scratch;
  const Path path = scratch.path() / names[seed % names.size()];
  const Frame frame = moving_frame(seed);
  write_frame(frame, path);
  const Frame read = read_frame(path);
  RC_ASSERT(read.species == frame.species && read.step == frame.step);
  RC_ASSERT(largest_difference(frame, read) < 1e-12);
}

TEST(Writing, LammpsReadsOurDataFilesAndDumps) {
  if (std::system("command -v lmp >/dev/null") != 0) GTEST_SKIP() << "LAMMPS is absent";
  const test::Scratch scratch;
  Frame frame = moving_frame(3);
  frame.box.xy = 1.3 * frame.box.lengths.x;  // More than LAMMPS allows.
  write_frame(frame, scratch.path() / "ours.data");
  Frame later = test::rattled(read_frame(scratch.path() / "ours.data"), 0.1);
  later.time_fs = 24;
  write_frame(later, scratch.path() / "ours.dump");
  scratch.write("script",
                "units metal\nread_data ours.data\nwrite_data first.data\n"
                "read_dump ours.dump 12 x y z ix iy iz vx vy vz\nwrite_data second.data\n");
  const std::string command =
      fmt::format("cd '{}' && lmp -in script -log none -screen none", scratch.path().string());
  ASSERT_EQ(std::system(command.c_str()), 0);
  EXPECT_LT(largest_difference(frame, read_frame(scratch.path() / "first.data")), 1e-11);
  EXPECT_LT(largest_difference(later, read_frame(scratch.path() / "second.data")), 1e-11);
}

TEST(Writing, ABareDumpHoldsOnlyTheColumnsAskedFor) {
  const std::vector<double> forces(4, 0.123456);
  std::string text;
  write_frame(test::fcc_crystal(3.6, 1), FrameFormat::dump, [&](auto piece) { text += piece; },
              {.columns = {{"fx", forces}}, .bare = true, .digits = 3});
  EXPECT_THAT(text, ::testing::HasSubstr("ITEM: ATOMS id type x y z fx\n1 1 0 0 0 0.123\n"));
  EXPECT_REFUSED(format_for("glass.pdb"), "must end in .data, .dump or .xyz");
}

}  // namespace
}  // namespace glassforge::atoms
