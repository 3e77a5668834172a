#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "glassforge/core/table_output.hpp"
#include "glassforge/lab/study/slurm.hpp"
#include "glassforge/lab/study/study_file.hpp"
#include "glassforge/lab/study/study_runner.hpp"
#include "support/files.hpp"

namespace glassforge::lab {
namespace {

constexpr std::string_view kTinyStudy = R"(potential = "zhou2004"
samples = 4
[composition]
Cu = [36, 64]
Zr = "balance"
[size]
atoms = [100, 140]
[quench]
melt_time_ps = 8
cooling_rate_K_per_s = { log = [1e14, 1e15] }
relax_time_ps = 1
[test]
temperature_K = [50, 300]
settle_time_ps = 1
strain_rate_per_s = 1e11
)";
constexpr std::string_view kTinyRanges =
    "samples = 4\n[composition]\nCu = [36, 64]\nZr = \"balance\"";

Study tiny_study(std::string_view part = "", std::string_view replacement = "") {
  std::string text(kTinyStudy);
  return parse_study(text.replace(text.find(part), part.size(), replacement), "study.toml");
}

Study listed_study(std::string_view formulas, int samples) {
  return tiny_study(kTinyRanges,
                    fmt::format("samples = {}\n[composition]\nformulas = [{}]", samples, formulas));
}

std::string conditions_of(const StudySample& sample) {
  const QuenchSettings& quench = sample.quench;
  return fmt::format("{} {} {} {} {}", quench.composition.formula(), quench.atoms,
                     quench.cooling_rate_K_per_s, quench.temperature_K, quench.seed);
}

RC_GTEST_PROP(Study, LatinHypercubeHasOneSampleInEachStratum, (std::uint32_t seed)) {
  Study study = tiny_study();
  study.seed = seed;
  const std::size_t count = *rc::gen::inRange(1, 40);
  study.batches = {count};
  std::set<int> temperatures, rates;
  for (const StudySample& sample : draw_samples(study)) {
    temperatures.insert(static_cast<int>((sample.quench.temperature_K - 50) / 250 * count));
    rates.insert(static_cast<int>(std::log10(sample.quench.cooling_rate_K_per_s / 1e14) * count));
  }
  RC_ASSERT(temperatures.size() == count);
  RC_ASSERT(rates.size() == count);
}

TEST(Study, VariablesAreDrawnIndependently) {
  for (const Sampling sampling : {Sampling::random, Sampling::latin_hypercube}) {
    Study study = tiny_study();
    study.sampling = sampling;
    study.batches = {1000};
    int hot_and_rich = 0;
    for (const StudySample& sample : draw_samples(study)) {
      const bool rich = sample.quench.composition.fraction(parse_element("Cu")) > 0.5;
      hot_and_rich += rich && sample.quench.temperature_K > 175 ? 1 : 0;
    }
    EXPECT_NEAR(hot_and_rich, 250, 45);
  }
}

RC_GTEST_PROP(Study, ExtensionKeepsEarlierSamplesAndSurvivesTheFile, (bool random)) {
  Study earlier = tiny_study();
  earlier.sampling = random ? Sampling::random : Sampling::latin_hypercube;
  earlier.temperature_K = {50 + *rc::gen::inRange(0, 1000) / 7.0, 300};
  earlier.potential = "/odd \"place\"\\\n/Cu.eam";
  earlier.batches = {*rc::gen::inRange<std::size_t>(1, 10)};
  Study wanted = earlier;
  wanted.batches[0] += *rc::gen::inRange(0, 10);

  const Study extended = parse_study(to_toml(extend_study(earlier, wanted)), "plan.toml");
  RC_ASSERT(extended.potential == earlier.potential);
  const std::vector<StudySample> all = draw_samples(extended);
  RC_ASSERT(all.size() == wanted.samples());
  for (const StudySample& sample : draw_samples(earlier)) {
    RC_ASSERT(conditions_of(sample) == conditions_of(all[sample.number - 1]));
  }
}

TEST(Study, FormulasMayBeAddedOrRepeatedButNotDropped) {
  const Study earlier = listed_study(R"("CuZr", "Ni60Ta40")", 2);
  std::vector<std::string> formulas;
  const Study wanted = listed_study(R"("Cu64Zr36", "Ta40Ni60", "Zr50Cu50")", 6);
  for (const Composition& alloy : extend_study(earlier, wanted).formulas) {
    formulas.push_back(alloy.formula());
  }
  EXPECT_THAT(formulas, testing::ElementsAre("Cu50Zr50", "Ni60Ta40", "Cu64Zr36", "Cu64Zr36",
                                             "Ni60Ta40", "Cu50Zr50"));
  EXPECT_REFUSED(extend_study(earlier, listed_study(R"("CuZr")", 2)), "Ni60Ta40");
  EXPECT_REFUSED(extend_study(earlier, tiny_study()), "Cu was not set");
  EXPECT_REFUSED(listed_study(R"("CuZr", "NiTa")", 3), "shared evenly");
}

TEST(Study, MistakesInTheFileAreNamedWithTheirLine) {
  EXPECT_REFUSED(tiny_study("atoms", "atom"), "study.toml:7: 'atom' is not a setting");
  EXPECT_REFUSED(tiny_study("melt_time_ps", "max_strain"), ":9: max_strain belongs under [test]");
  EXPECT_REFUSED(tiny_study("[50, 300]", "[300, 50]"), ":13: temperature_K is a range");
  EXPECT_REFUSED(tiny_study("[50, 300]", "\"300 K\""), "without quotes or unit");
  EXPECT_REFUSED(tiny_study("[50, 300]", "nan"), "must be from");
  EXPECT_REFUSED(tiny_study("1e11", "0.001"), ":15: strain_rate_per_s is 0.001");
  EXPECT_REFUSED(tiny_study("samples = 4", "samples = 1e12"), "from 1 to 100000");
  EXPECT_REFUSED(tiny_study("Cu =", "Mm ="), "Mm");
  EXPECT_REFUSED(tiny_study("[36, 64]", "[0.36, 0.64]"), "fractions");
  EXPECT_REFUSED(tiny_study("Cu =", "Al = 40\nCu ="), "leaves no balance");
  EXPECT_REFUSED(tiny_study("\"balance\"", "50"), "must total 100");
  EXPECT_REFUSED(tiny_study("atoms", "Lx_A"), "all of Lx_A, Ly_A and Lz_A");
  EXPECT_REFUSED(tiny_study("potential", "#"), "sheng-zr-cu");
}

TEST(Study, CommasInNumbersAreNeverMisread) {
  for (const char* value : {"50,5", "[50,5]", "[0,5, 1,5]", "[50,5, 300]", "[1,000, 2,000]",
                            "{ log = [1,5e2, 300] }"}) {
    EXPECT_REFUSED(tiny_study("[50, 300]", value), "study.toml:13:") << value;
  }
  EXPECT_REFUSED(tiny_study("1e11", "1,5e11"), "without commas");
  EXPECT_REFUSED(tiny_study("[36, 64]", "[0,5, 1,5]"), "without commas");
}

TEST(Study, IsReadAsWindowsSavesIt) {
  std::string text = "\xEF\xBB\xBF";
  for (const char letter : kTinyStudy) text += letter == '\n' ? "\r\n" : std::string(1, letter);
  EXPECT_EQ(to_toml(parse_study(text, "study.toml")), to_toml(tiny_study()));
  EXPECT_REFUSED(tiny_study("[size]", "[size] # \xC5ngstr\xF6m"), "save the file as UTF-8");

  for (const char* path : {R"('pots\new.eam')", R"("pots\\new.eam")"}) {
    EXPECT_THAT(tiny_study(R"("zhou2004")", path).potential, testing::EndsWith("/pots/new.eam"));
  }
  for (const char* path : {R"(pots\new.eam)", R"(C:\Users\Cu.eam)"}) {
    EXPECT_REFUSED(tiny_study("zhou2004", path), "write / between folders");
  }
}

RC_GTEST_PROP(Study, ADamagedFileIsReadOrRefused, (char letter)) {
  std::string text(kTinyStudy);
  text[*rc::gen::inRange<std::size_t>(0, text.size())] = letter;
  try {
    const Study study = parse_study(text, "study.toml");
    RC_ASSERT(draw_samples(study).size() == study.samples());
  } catch (const InputError& error) {
    RC_ASSERT(std::string_view(error.what()).starts_with("study.toml"));
  }
}

TEST(Study, LessThanAnAtomOfAnElementIsLeftOut) {
  const Study study = tiny_study("Cu =", "Al = [0, 0.5]\nCu =");
  for (const StudySample& sample : draw_samples(study)) {
    EXPECT_EQ(sample.quench.composition.system(), "Cu-Zr");
  }
}

TEST(Study, SamplesAdvancedTogetherEndAsThoseAdvancedAlone) {
  const StudyPlan plan(listed_study(R"("CuZr", "Ni60Zr40")", 4), silent_monitor());
  const auto table_with = [&](std::size_t batch_atoms) {
    const test::Scratch scratch;
    const StudyFolder folder(scratch.path());
    folder.adopt(plan.study(), false);
    run_samples(plan, folder, unfinished_samples(plan, folder), {.batch_atoms = batch_atoms},
                silent_monitor());
    EXPECT_THAT(folder.table(plan).at("status").texts, testing::Each("done"));
    return read_file(folder.table_path());
  };
  EXPECT_EQ(table_with(0), table_with(usual_batch_atoms(md::Device::cuda)));
}

TEST(Slurm, TimeLimitsAreReadAsSbatchDoes) {
  EXPECT_EQ(slurm_seconds("90"), 5400);
  EXPECT_EQ(slurm_seconds("1:30"), 90);
  EXPECT_EQ(slurm_seconds("1:30:05"), 5405);
  EXPECT_EQ(slurm_seconds("2-12"), 216'000);
  EXPECT_EQ(slurm_seconds("1-0:01:02"), 86'462);
  for (const char* text : {"", "0", "1.5", "2h", "-3", "1:2:3:4", "1-2-3"}) {
    EXPECT_REFUSED(slurm_seconds(text), "time limit");
  }
}

}  // namespace
}  // namespace glassforge::lab
