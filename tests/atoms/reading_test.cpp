#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "glassforge/atoms/frame_files.hpp"
#include "glassforge/core/random.hpp"
#include "support/files.hpp"

namespace glassforge::atoms {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Frame parsed(std::string_view text, std::vector<std::string> types = {}, bool need = false) {
  const test::Scratch scratch;
  return read_frame(scratch.write("in", text), {std::move(types), need});
}

std::string symbols(const Frame& frame) {
  std::string names;
  for (const auto type : frame.types) names += frame.type_name(type);
  return names;
}

std::string dump_text(std::string_view columns, std::string_view rows,
                      std::string_view box = "pp pp pp\n-5 15\n-5 15\n-5 15") {
  return fmt::format(
      "ITEM: TIMESTEP\n7\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS {}\nITEM: ATOMS {}\n{}",
      std::count(rows.begin(), rows.end(), '\n'), box, columns, rows);
}

std::string data_text(std::string_view masses,
                      std::string_view atoms = "Atoms\n\n1 1 1 2 3\n2 2 4 5 6\n") {
  return fmt::format(
      "title\n\n2 atoms\n2 atom types\n0 10 xlo xhi\n0 10 ylo yhi\n0 10 zlo zhi\n\n{}\n{}", masses,
      atoms);
}

const std::string kXyzText =
    "2\nLattice=\"9 0 0 0 9 0 0 0 9\" Properties=species:S:1:pos:R:3\nZr 1 2 3\nCu 4 5 6.25\n";

TEST(Dump, ATiltedBoxIsGivenByItsBounds) {
  const Box box =
      parsed(dump_text("id type x y z", "1 1 1 1 1\n", "xy xz yz pp pp fs\n0 12 2\n0 10 0\n0 10 0"))
          .box;
  EXPECT_EQ(box, (Box{.lengths = {10, 10, 10}, .xy = 2, .periodic = {true, true, false}}));
}

TEST(Dump, ColumnsAreChosenByName) {
  EXPECT_EQ(parsed(dump_text("zs xs type ys", "0.5 0.25 1 0\n")).positions[0], (Vec3{0, -5, 5}));
  for (const std::string& text :
       {dump_text("id xu yu zu", "1 21 -6 0\n"), dump_text("id xsu ysu zsu", "1 1.3 -0.05 0.25\n"),
        dump_text("x y z xu yu zu", "1 14 0 21 -6 0\n"),
        dump_text("iz iy ix x y z", "0 -1 1 1 14 0\n")}) {
    const Frame frame = parsed(text);
    EXPECT_LT(norm(frame.positions[0] - Vec3{1, 14, 0}), 1e-12);
    EXPECT_THAT(frame.images, ElementsAre(Image{1, -1, 0}));
  }
  EXPECT_REFUSED(parsed(dump_text("id type x y", "1 1 1 1\n")),
                 "in:9: the columns hold no positions");
}

TEST(Dump, AtomsAreAlignedById) {
  const std::string first = dump_text("id type x y z", "3 1 3 0 0\n1 2 1 0 0\n7 1 7 0 0\n");
  const std::string second = dump_text("id type x y z", "7 1 7 0 0\n3 1 3 0 0\n1 2 1 0 0\n");
  const Frame frame = parsed(first + second);
  EXPECT_THAT(frame.ids, ElementsAre(1, 3, 7));
  EXPECT_THAT(frame.types, ElementsAre(1, 0, 0));
  EXPECT_EQ(frame.positions, parsed(first).positions);
  EXPECT_REFUSED(parsed(dump_text("id x y z", "2 0 0 0\n1 1 1 1\n2 2 2 2\n")),
                 "in:12: id 2 is already used on line 10");
}

TEST(Dump, UnitsAndTimeAreHeeded) {
  const std::string text = "ITEM: TIME\n2\n" + dump_text("x y z vx vy vz", "0 0 0 4 0 0\n");
  EXPECT_EQ(parsed(text).time_fs, 2000);
  EXPECT_EQ(parsed(text).velocities[0].x, 0.004);
  EXPECT_EQ(parsed("ITEM: UNITS\nreal\n" + text).velocities[0].x, 4);
  EXPECT_REFUSED(parsed("ITEM: UNITS\nlj\n" + text), "in:2: the units are 'lj'");
}

TEST(Dump, AGeneralCellIsTurned) {
  const Frame frame =
      parsed(dump_text("x y z", "0 3 1\n", "abc origin pp pp pp\n0 4 0 0\n-5 0 0 1\n0 0 6 0"));
  EXPECT_EQ(frame.box.lengths, (Vec3{4, 5, 6}));
  EXPECT_EQ(frame.positions[0] - frame.box.origin, (Vec3{2, 0, 1}));
}

TEST(Dump, LammpsDefaultElementIsNotCarbon) {
  const char* columns = "type element x y z";
  EXPECT_EQ(symbols(parsed(dump_text(columns, "1 C 0 0 0\n2 C 1 1 1\n"))), "type1type2");
  EXPECT_EQ(symbols(parsed(dump_text(columns, "1 C 0 0 0\n2 Fe 1 1 1\n"))), "CFe");
}

TEST(Reading, ATrajectoryCutAnywhereGivesItsCompleteFrames) {
  const test::Scratch scratch;
  for (const std::string& frame : {dump_text("id x y z", "1 0 0 1.25\n2 1 1 2.75\n"), kXyzText}) {
    // The last character is the line ending, and the one before makes a plausible number.
    for (std::size_t kept = 1; kept + (frame == kXyzText ? 4 : 1) < frame.size(); ++kept) {
      FrameReader reader(scratch.write("in", frame + frame + frame.substr(0, kept)),
                         {.need_elements = false});
      EXPECT_TRUE(reader.next() && reader.next() && !reader.next()) << kept;
      EXPECT_THAT(reader.notes(), ElementsAre(HasSubstr("frame 3 is unfinished")));
    }
  }
}

TEST(Reading, DamageIsRefusedWithItsLine) {
  const std::string good = dump_text("id x y z", "1 0 0 0\n2 1 1 1\n");
  EXPECT_REFUSED(parsed(good.substr(0, good.size() - 8)), "in:10: the file ends after 1 of its 2");
  EXPECT_REFUSED(parsed(good + dump_text("id x y z", "1 0 nan 0\n") + good), "in:21: 'nan'");
  EXPECT_REFUSED(parsed(good.substr(0, good.size() - 8) + good), "in:11: atom row 2 of 2");
  EXPECT_REFUSED(parsed(good + "3 2 2 2\n"), "in:12: expected a line that starts 'ITEM:'");
  EXPECT_REFUSED(parsed(dump_text("x y z", "0,5 0 0\n")), "use decimal points");
  EXPECT_REFUSED(parsed(dump_text("x y z", "0 0 0\n", "\n0 1\n1 1\n0 1")), "0 Å long in y");
  EXPECT_REFUSED(parsed("title\n1000000000000 atoms\n"), "in:2: the number of atoms");
  EXPECT_REFUSED(parsed("400000000" + kXyzText.substr(1)), "ends after 2 of its 400000000");
  EXPECT_REFUSED(parsed("strain,stress\n0,0\n"), "is not a LAMMPS data or dump file");
  EXPECT_REFUSED(parsed("\n"), "holds no atoms");
}

RC_GTEST_PROP(Reading, AnyDamageGivesAFrameOrARefusal, (std::uint32_t seed)) {
  const std::array<std::string, 3> texts = {
      kXyzText, dump_text("id type xu yu zu", "2 1 0 0 0\n1 2 1 1 1\n"),
      data_text("Masses\n\n1 63.5 # Cu\n2 91.2\n") + "Velocities\n\n1 0 0 0\n2 1 1 1\n"};
  const std::array<std::string, 10> junk = {"",      "\n", " ", "#",  "-1",
                                            "1e300", "\"", "=", "Zr", "99999999999"};
  Random random(seed, "damage");
  for (int trial = 0; trial < 10; ++trial) {
    std::string text = texts[random.below(texts.size())];
    for (std::size_t edits = 1 + random.below(3); edits > 0; --edits) {
      text.replace(random.below(text.size()), random.below(4), junk[random.below(junk.size())]);
    }
    try {
      const Frame frame = parsed(text);
      RC_ASSERT(frame.ids.size() == frame.size() && frame.box.volume() > 0);
      for (const auto type : frame.types) RC_ASSERT(type < frame.species.size());
    } catch (const InputError& error) {
      RC_ASSERT(std::string_view(error.what()).find("in:") != std::string_view::npos);
    }
  }
}

TEST(Data, ElementsComeFromTypesCommentsLabelsOrMasses) {
  EXPECT_EQ(symbols(parsed(data_text("Masses\n\n2 63.55\n1 91.22\n"))), "ZrCu");
  EXPECT_EQ(symbols(parsed(data_text("Masses\n\n1 58.69\n2 58.93\n"))), "NiCo");
  EXPECT_EQ(symbols(parsed(data_text("Masses\n\n1 1.0 # zr\n2 64 # Cu atoms\n"))), "ZrCu");
  EXPECT_EQ(symbols(parsed(data_text("Masses\n\n1 91.22 # in g/mol\n2 63.55\n"))), "ZrCu");
  EXPECT_EQ(symbols(parsed(data_text(""), {"zr", "CU"})), "ZrCu");
  EXPECT_EQ(symbols(parsed(data_text("Atom Type Labels\n\n1 Cu\n2 Zr\n",
                                     "Atoms\n\n1 Zr 1 2 3\n2 Cu 4 5 6\n"))),
            "ZrCu");
  EXPECT_EQ(parsed(data_text("Masses\n\n1 1\n2 1\n"), {"Zr", "Cu"}).species[1].mass_amu, 63.546);
}

TEST(Data, ElementsAreNeverGuessed) {
  const std::string weighed = data_text("Masses\n\n1 91.22\n2 63.55\n");
  EXPECT_REFUSED(parsed(data_text(""), {}, true), "--types Cu,Zr");
  EXPECT_REFUSED(parsed(data_text("Masses\n\n1 1\n2 1\n"), {}, true), "element of type 1");
  EXPECT_REFUSED(parsed(weighed, {"Cu", "Zr"}), "type 1 is Zr in the file but Cu in --types");
  EXPECT_REFUSED(parsed(weighed, {"Zr"}), "--types names only 1");
  EXPECT_REFUSED(parsed(weighed, {"Zr", "Cu", "Al"}), "--types names 3");
  EXPECT_REFUSED(parsed(weighed, {"Zr", "Xx"}), "'Xx' is not an element");
  EXPECT_REFUSED(parsed(data_text("Masses\n\n1 91.22 # Cu\n2 63.55\n")), "has the mass of Zr");
  EXPECT_NEAR(parsed(weighed, {"Zr", "Ni"}).species[1].mass_amu, 58.693, 1e-3);
}

TEST(Data, AtomStylesAreToldApart) {
  for (const char* atoms :
       {"Atoms\n\n1 1 0.0 1 2 3\n2 2 0.0 4 5 6\n",
        "Atoms\n\n1 0 1 1 2 3 0 0 0\n2 0 2 4 5 6 0 0 0\n",
        "Atoms # charge\n\n1 1 1 1 2 3\n2 2 1 4 5 6\n",
        "Pair Coeffs # lj\n\n1 1 1\n\nAtoms\n\n2 9 2 0.5 4 5 6\n1 9 1 0.5 1 2 3\n"}) {
    const Frame frame = parsed(data_text("", atoms));
    EXPECT_THAT(frame.types, ElementsAre(0, 1)) << atoms;
    EXPECT_THAT(frame.positions, ElementsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6})) << atoms;
  }
  EXPECT_REFUSED(parsed(data_text("", "Atoms\n\n1 1 1 1 2 3\n")), "do not tell the atom style");
}

TEST(Data, VelocitiesFollowIdsAndRowsMustMatchTheHeader) {
  EXPECT_EQ(parsed(data_text("") + "\nVelocities\n\n2 5 0 0\n1 0 0 0\n").velocities[1].x, 0.005);
  EXPECT_REFUSED(parsed(data_text("") + "\nVelocities\n\n2 5 0 0\n"), "1 of its 2 velocities");
  EXPECT_REFUSED(parsed(data_text("") + "3 1 7 8 9\n"), "in:14: '3 1 7 8 9' is a row beyond");
  EXPECT_REFUSED(parsed(data_text("", "Atoms\n\n1 3 1 2 3\n")), "in:12: type 3 is not from 1 to 2");
}

TEST(Xyz, KeysMayBeWrittenInAnyOfTheSpecifiedWays) {
  const Frame frame = parsed(
      "1\nnote=\"a \\\"Lattice=1\\\" #\" flag lattice = [[4,0,0],[1,5,0],[0,0,6]] pbc=\"T F T\" "
      "Properties=id:I:1:force:R:3:pos:R:3:species:S:1\n8 9 9 9 1 2 3 CU\n");
  EXPECT_EQ(frame.box, (Box{.lengths = {4, 5, 6}, .xy = 1, .periodic = {true, false, true}}));
  EXPECT_EQ(frame.positions[0], (Vec3{1, 2, 3}));
  EXPECT_EQ(frame.ids[0], 8);
  EXPECT_EQ(symbols(frame), "Cu");
  EXPECT_REFUSED(parsed("1\nwater\nO 0 0 0\n"), "in:2: the box is missing");
}

TEST(Xyz, TypesOnlyOrderTheFilesOwnSymbols) {
  EXPECT_THAT(parsed(kXyzText, {"Cu", "Zr"}).types, ElementsAre(1, 0));
  EXPECT_REFUSED(parsed(kXyzText, {"Cu", "Ni"}), "in:3: 'Zr' is not among --types");
}

TEST(Reading, ADataFileAndADumpOfOneTiltedSampleAgree) {
  SKIP_WITHOUT_SHARED_DATA();
  const Frame data = read_frame(test::shared_path("data/structures/albite_triclinic.data"));
  const Frame dump =
      read_frame(test::shared_path("data/structures/albite_triclinic.dump"), {{"Al"}});
  ASSERT_EQ(data.ids, dump.ids);
  EXPECT_NEAR(data.box.volume(), dump.box.volume(), 1e-9);
  for (std::size_t atom = 0; atom < data.size(); ++atom) {
    EXPECT_LT(norm(data.positions[atom] - dump.positions[atom]), 1e-4);
  }
}

}  // namespace
}  // namespace glassforge::atoms
