#include "glassforge/md/potentials/potential.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "glassforge/core/chemistry/elements.hpp"
#include "glassforge/md/potentials/potential_library.hpp"
#include "glassforge/md/potentials/zhou2004.hpp"
#include "glassforge/md/reference_kernel.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

namespace glassforge::md {
namespace {

/// Two elements and tables of six points, the nth table holding n x.
std::string small_setfl(int density_tables_each, const std::string& line_end = "\n") {
  std::string text = "one\n\nthree\n2 Cu ZR\n6 0.5 6 1.0 5.0 # grids\n";
  int tables = 0;
  const auto add_table = [&](double step) {
    ++tables;
    for (int i = 0; i < 6; ++i) text += fmt::format("{} {}", tables * i * step, i == 3 ? "\n" : "");
    text += line_end;
  };
  for (const char* heading : {"29 63.5 3.6 fcc\n", "40 9.12D1 3.2 hcp\n"}) {
    text += heading;
    add_table(0.5);
    for (int i = 0; i < density_tables_each; ++i) add_table(1);
  }
  for (int i = 0; i < 3; ++i) add_table(1);
  return text;
}

Potential read_setfl_text(std::string_view text) {
  const test::Scratch scratch;
  return read_setfl(scratch.write("p.eam", text));
}

RC_GTEST_PROP(Spline, IsExactForCubicsAwayFromItsEnds, (std::uint64_t seed)) {
  Random random(seed, "cubic");
  const std::array c = {random.normal(), random.normal(), random.normal(), random.normal()};
  const auto cubic = [&](double x) { return c[0] + x * (c[1] + x * (c[2] + x * c[3])); };
  std::vector<double> values;
  values.reserve(21);
  for (int i = 0; i <= 20; ++i) values.push_back(cubic(0.1 * i));
  const double x = random.uniform(0.2, 1.8);
  const ValueAndSlope found = Spline(values, 0.1)(x);
  RC_ASSERT(std::abs(found.value - cubic(x)) < 1e-11);
  RC_ASSERT(std::abs(found.slope - (c[1] + x * (2 * c[2] + 3 * x * c[3]))) < 1e-10);
}

TEST(Setfl, TellsTheStyleFromTheNumberOfTables) {
  const Potential alloy = read_setfl_text(small_setfl(1));
  EXPECT_THAT(alloy.symbols, testing::ElementsAre("Cu", "Zr"));
  EXPECT_THAT(alloy.masses_amu, testing::ElementsAre(63.5, 91.2));
  EXPECT_DOUBLE_EQ(alloy.density(1, 0, 1.5).slope, 4);
  EXPECT_DOUBLE_EQ(alloy.density(1, 1, 1.5).slope, 4);
  EXPECT_DOUBLE_EQ(alloy.pair(0, 1, 1.5).value, 6);

  const Potential fs = read_setfl_text(small_setfl(2));
  EXPECT_DOUBLE_EQ(fs.density(0, 1, 1.5).slope, 3);
  EXPECT_DOUBLE_EQ(fs.density(1, 0, 1.5).slope, 5);
  EXPECT_DOUBLE_EQ(fs.pair(1, 1, 1.5).value, 9);
}

TEST(Setfl, SelectingReordersEveryTable) {
  const std::vector<std::string> order = {"Zr", "Cu"};
  const Potential swapped = read_setfl_text(small_setfl(2)).select(order);
  EXPECT_DOUBLE_EQ(swapped.embedding(0, 1).slope, 4);
  EXPECT_DOUBLE_EQ(swapped.density(0, 1, 1.5).slope, 5);
  EXPECT_DOUBLE_EQ(swapped.pair(0, 0, 1.5).value, 9);
  EXPECT_REFUSED(swapped.select(std::vector<std::string>{"Al"}), "has Zr, Cu but not Al");
}

TEST(Setfl, DropsASurplusValueOnATablesLastLine) {
  const Potential padded = read_setfl_text(small_setfl(1, " 99\r\n"));
  const Potential clean = read_setfl_text(small_setfl(1));
  EXPECT_TRUE(padded.scaled_pair_tables == clean.scaled_pair_tables);
  EXPECT_TRUE(padded.embedding_tables == clean.embedding_tables);
}

TEST(Setfl, RefusesAShortTableAndOtherFormats) {
  std::string text = small_setfl(1);
  text.resize(text.rfind("35"));
  EXPECT_REFUSED(read_setfl_text(text), "5 of the 6 values of the Zr-Zr pair energy");
  EXPECT_REFUSED(read_setfl_text("a\nb\nc\n0.1 0.2 0.3\n"), "p.eam:4: expected the number of el");
  EXPECT_REFUSED(read_setfl_text("a\nb\nc\n1 Cu\n1e12 1 10 1 5\n"), "p.eam:5: a table of 1000000");
  EXPECT_REFUSED(read_setfl_text(""), "has 0 lines");
}

TEST(Setfl, ReadsNumbersAsFortranWritesThem) {
  const auto table = [](const std::string& value) { return "0 " + value + " 2 3 4 5\n"; };
  const auto funcfl = [&](const std::string& step, const std::string& value) {
    return read_setfl_text("Cu\n29 63.5\n6 " + step + " 6 1 4\n" + table(value) + table("1") +
                           table("1"));
  };
  EXPECT_TRUE(funcfl("5.0D-01", "0.1d+01").embedding_tables == funcfl("0.5", "1").embedding_tables);
  EXPECT_EQ(funcfl("0.5", "-0.25-101").embedding_tables[0].pieces()[1][0], -0.25e-101);
  EXPECT_THROW(funcfl("0.5", "1.0-2.0"), InputError);
}

RC_GTEST_PROP(Setfl, AFileThatLostALineIsRefused, (bool fs)) {
  std::string text = small_setfl(fs ? 2 : 1);
  const std::size_t place = *rc::gen::inRange(text.find("2 Cu"), text.size() - 1);
  const std::size_t start = text.rfind('\n', place - 1) + 1;
  text.erase(start, text.find('\n', start) + 1 - start);
  RC_ASSERT_THROWS_AS(read_setfl_text(text), InputError);
}

TEST(Embedding, GoesOnLinearlyBeyondItsTable) {
  const Potential copper = zhou2004(std::vector<std::string>{"Cu"});
  const double end = copper.embedding_tables[0].end();
  const ValueAndSlope last = copper.embedding(0, end);
  EXPECT_GT(std::abs(last.slope), 1e-3);
  EXPECT_NEAR(copper.embedding(0, end + 50).value, last.value + 50 * last.slope, 1e-10);
}

TEST(Zhou2004, EachMetalHasItsMeasuredCohesiveEnergyAndSpacing) {
  // Room-temperature nearest-neighbour distances in Å; close-packed means for the hcp metals.
  const std::map<std::string, double> spacings = {
      {"Ag", 2.89}, {"Al", 2.86}, {"Au", 2.88}, {"Co", 2.50}, {"Cu", 2.56}, {"Fe", 2.48},
      {"Mg", 3.20}, {"Mo", 2.72}, {"Ni", 2.49}, {"Pb", 3.50}, {"Pd", 2.75}, {"Pt", 2.77},
      {"Ta", 2.86}, {"Ti", 2.92}, {"W", 2.74},  {"Zr", 3.20}};
  ASSERT_EQ(zhou2004_symbols().size(), spacings.size());
  for (const auto& entry : spacings) {
    const std::string& symbol = entry.first;
    const Potential potential = zhou2004({&symbol, 1});
    const bool bcc = symbol == "Fe" || symbol == "Mo" || symbol == "Ta" || symbol == "W";
    const auto evaluate = [&](double spacing) {
      atoms::Frame cell = bcc ? test::b2_crystal(spacing * 2 / std::sqrt(3), 1)
                              : test::fcc_crystal(spacing * std::sqrt(2), 1);
      cell.types.assign(cell.size(), 0);
      return evaluate_reference(potential, cell);
    };
    EXPECT_LT(evaluate(0.99 * entry.second).stress_GPa[0], 0) << symbol;
    EXPECT_GT(evaluate(1.01 * entry.second).stress_GPa[0], 0) << symbol;
    const double cohesion = -evaluate(entry.second).energy_eV / (bcc ? 2 : 4);
    EXPECT_NEAR(cohesion / parse_element(symbol)->cohesive_energy_eV, 1, 0.06) << symbol;

    // A mistyped coefficient would leave a step where two branches of F meet.
    const Spline& embedding = potential.embedding_tables[0];
    for (std::size_t i = 1; i + 3 < embedding.pieces().size(); ++i) {
      const auto f = [&](std::size_t k) { return embedding.pieces()[i + k][0]; };
      ASSERT_NEAR(f(3) - 3 * f(2) + 3 * f(1) - f(0), 0, 3e-4) << symbol << " at point " << i;
    }
  }
}

TEST(Zhou2004, HasTheTablesOfItsAuthorsFiles) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const std::string name : {"Cu", "TaCu", "ZrTiCuNiAl"}) {
    const Potential file =
        read_setfl(test::shared_path("data/potentials/" + name + "_Zhou04.eam.alloy"));
    const Potential built = zhou2004(file.symbols);
    EXPECT_NEAR(built.cutoff_A, file.cutoff_A, 1e-9);
    for (const auto tables : {&Potential::embedding_tables, &Potential::density_tables,
                              &Potential::scaled_pair_tables}) {
      for (std::size_t table = 0; table < (file.*tables).size(); ++table) {
        const Spline& expected = (file.*tables)[table];
        for (int i = 0; i < 1000; ++i) {
          const double x = expected.end() * i / 1000;
          ASSERT_NEAR((built.*tables)[table](x).value, expected(x).value,
                      1e-8 * (1 + std::abs(expected(x).value)))
              << name << " table " << table << " at " << x;
        }
      }
    }
  }
}

TEST(PotentialLibrary, ListsWhatFitsWhenNoneIsChosen) {
  const auto load = [](const std::string& name, const std::vector<std::string>& symbols) {
    return load_potential(name, symbols, silent_monitor());
  };
  EXPECT_REFUSED(load("", {"Pd", "Si"}), "for Pd, Si:\n  sheng-pd-si");
  EXPECT_REFUSED(load("", {"Fe", "B"}), "No named potential covers Fe, B");
  EXPECT_REFUSED(load("sheng-zr-cu", {"Ni", "Zr"}), "\n  zhou2004");
  EXPECT_REFUSED(load("nothing.eam", {"Cu"}), "no such file or name");
  EXPECT_THAT(load("Zhou2004", {"Ni", "Zr"}).caveat, testing::HasSubstr("mixing rule"));
}

}  // namespace
}  // namespace glassforge::md
