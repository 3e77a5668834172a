#include "glassforge/md/checkpoint.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/files.hpp"

namespace glassforge::md {
namespace {

/// No two fields alike. tests/data/checkpoint-1 holds it in format 1.
Checkpoint known_checkpoint() {
  Checkpoint checkpoint{.fingerprint = "abc", .records = {{"melt", {1.5, -2.5}}, {"none", {}}}};
  State& state = checkpoint.state;
  state.frame = {.box = {{-1, -2, -3}, {10, 11, 12}, 0.1, 0.2, 0.3, {true, false, true}},
                 .species = {{"Cu", 63.5}, {"Zr", 91.2}},
                 .ids = {4, 9},
                 .types = {1, 0},
                 .positions = {{0.1, 0.2, 0.3}, {4, 5, 1e-300}},
                 .velocities = {{7, 8, 9}, {-7, -8, -9}},
                 .images = {{1, 2, 3}, {-4, 5, 6}},
                 .step = 77};
  state.seed = 0xFFFF'FFFF'FFFF'FFF1;
  state.step = 123'456'789'012;
  state.piston_rates_per_fs = {1e-6, 2e-6, 3e-6};
  state.segment_start_lengths_A = {20, 21, 22};
  state.sums = {{300, -9, 0.4, {1, 2, 3, 4, 5, 6}, {30, 31, 32}, 1320}, 40, 2};
  state.anchor = {{{1, 2, 3}, {4, 5, 0xFFFF'FFFF}}, {.lengths = {13, 14, 15}}, 0.7};
  state.fit_level = 2;
  checkpoint.samples = {{50, 100.5, 3, 299, state.sums.sum, {.temperature_K = 301}}};
  return checkpoint;
}

void expect_known_checkpoint(const Checkpoint& found) {
  const Checkpoint known = known_checkpoint();
  const auto fields = [](const Checkpoint& c) {
    const State& s = c.state;
    const atoms::Frame& f = s.frame;
    const Sample& row = c.samples.at(0);
    return std::tie(c.fingerprint, c.records, f.box, f.species, f.ids, f.types, f.positions,
                    f.velocities, f.images, f.step, f.time_fs, s.seed, s.step,
                    s.piston_rates_per_fs, s.segment_start_lengths_A, s.sums, s.anchor, s.fit_level,
                    row.step, row.time_fs, row.segment, row.target_temperature_K, row.now,
                    row.mean);
  };
  EXPECT_TRUE(fields(found) == fields(known));
}

TEST(Checkpoint, KeepsEveryField) {
  const test::Scratch scratch;
  write_checkpoint(known_checkpoint(), scratch.path() / "c");
  expect_known_checkpoint(read_checkpoint(scratch.path() / "c"));
}

TEST(Checkpoint, OpensFormatOne) {
  expect_known_checkpoint(read_checkpoint(test::source_path("tests/data/checkpoint-1")));
}

TEST(Checkpoint, NamesALaterFormat) {
  const test::Scratch scratch;
  EXPECT_REFUSED(read_checkpoint(scratch.write("c", "glassforge checkpoint 99\nrest")), "99");
}

TEST(Checkpoint, RefusesAStateThatDoesNotFitItsAtoms) {
  const test::Scratch scratch;
  Checkpoint unknown_type = known_checkpoint();
  unknown_type.state.frame.types[0] = 2;
  Checkpoint too_few_velocities = known_checkpoint();
  too_few_velocities.state.frame.velocities.pop_back();
  for (const Checkpoint& checkpoint : {unknown_type, too_few_velocities}) {
    write_checkpoint(checkpoint, scratch.path() / "c");
    EXPECT_REFUSED(read_checkpoint(scratch.path() / "c"), "does not fit");
  }
}

RC_GTEST_PROP(Checkpoint, AnyCutOrChangedByteIsRefused, (bool cut)) {
  std::string bytes = read_file(test::source_path("tests/data/checkpoint-1"));
  const auto place = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bytes.size()));
  if (cut) {
    bytes.resize(place);
  } else {
    bytes[place] ^= 4;
  }
  const test::Scratch scratch;
  RC_ASSERT_THROWS_AS(read_checkpoint(scratch.write("c", bytes)), InputError);
}

}  // namespace
}  // namespace glassforge::md
