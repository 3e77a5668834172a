#include "glassforge/alloy/ensemble/default_model.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "glassforge/alloy/data/pooling.hpp"
#include "glassforge/alloy/evaluation.hpp"
#include "glassforge/core/random.hpp"
#include "support/files.hpp"

namespace glassforge::alloy {
namespace {

Composition draw_alloy(Random& random, std::span<const Element> elements, std::size_t parts) {
  std::vector<Component> amounts(parts);
  for (Component& amount : amounts) {
    amount = {elements[random.below(elements.size())], random.uniform(0.05, 1)};
  }
  return Composition(amounts);
}

std::vector<Element> glass_forming_elements() {
  std::vector<Element> elements;
  for (const char* symbol :
       {"Zr", "Cu", "Al", "Ni", "Ti", "Fe", "Co", "B", "Mg", "La", "Pd", "Nb"}) {
    elements.push_back(parse_element(symbol));
  }
  return elements;
}

/// The modulus follows the melting point with 3% of scatter, and glasses hold Zr or B.
Measurements rows_of_a_known_law(std::size_t count, std::uint64_t seed) {
  Random random(seed, "law");
  const std::vector<Element> elements = glass_forming_elements();
  Measurements rows;
  while (rows.size() < count) {
    Measurement& row = rows.emplace_back(draw_alloy(random, elements, 3));
    row[Property::E] =
        row.composition.mean(&ElementData::melting_point_K) / 15 * std::exp(0.03 * random.normal());
    const double formers =
        row.composition.fraction(elements[0]) + row.composition.fraction(elements[7]);
    row.glass = formers > 0.1 ? GlassClass::ribbon : GlassClass::crystal;
  }
  return rows;
}

RC_GTEST_PROP(BundledModel, ObeysPhysicsForAnyAlloy, (std::uint64_t seed)) {
  Random random(seed, "any alloy");
  std::vector<Element> elements;
  for (int number = 1; number <= kElementCount; ++number) elements.emplace_back(number);
  if (seed % 2 == 0) elements = glass_forming_elements();
  const Prediction result =
      load_model()->predict(draw_alloy(random, elements, 1 + random.below(12)));
  using enum Quantity;
  for (const Estimate& estimate : result.estimates) {
    RC_ASSERT(0 <= estimate.low && estimate.low <= estimate.value &&
              estimate.value <= estimate.high);
    RC_ASSERT(std::isfinite(estimate.high));
  }
  RC_ASSERT(result[Tg].value < result[Tx].value && result[Tx].value < result[Tl].value);
  const double ratio = result[poisson_ratio].value;
  RC_ASSERT(std::abs(2 * result[G].value * (1 + ratio) / result[E].value - 1) < 1e-9);
  RC_ASSERT(std::abs(3 * result[K].value * (1 - 2 * ratio) / result[E].value - 1) < 1e-9);
  RC_ASSERT(0 <= result.p_bulk && result.p_bulk <= result.p_glass && result.p_glass <= 1);
}

RC_GTEST_PROP(BundledModel, ThreeTracesChangeAlmostNothing, (std::uint64_t seed)) {
  Random random(seed, "traces");
  const auto model = load_model();
  const Composition alloy = draw_alloy(random, glass_forming_elements(), 2 + random.below(4));
  std::vector<Component> doped(alloy.begin(), alloy.end());
  for (const char* symbol : {"Cr", "Y", "Si"}) doped.push_back({parse_element(symbol), 0.001});
  const Prediction before = model->predict(alloy);
  const Prediction after = model->predict(Composition(doped));
  RC_ASSERT(std::abs(after.p_glass - before.p_glass) < 0.05);
  RC_ASSERT(std::abs(after.p_bulk - before.p_bulk) < 0.05);
  for (const Property property : kProperties) {
    if (property != Property::Dmax)
      RC_ASSERT(std::abs(after[property].value / before[property].value - 1) < 0.01);
  }
}

TEST(BundledModel, DoesNotOfferCrystallineAlloysAsGlasses) {
  for (const char* formula : {"CoCrFeMnNi", "TiZrNbHfTa", "NbMoTaW", "Ti86.2Al10.2V3.6", "Cu",
                              "Fe68Cr19Ni9Mn2Si2", "Mo79.7B20Fe0.1Cr0.1Y0.1", "Al94Zn3Mg2Cu1"}) {
    const Prediction result = load_model()->predict(parse_formula(formula));
    EXPECT_LT(result.p_glass, 0.35) << formula;
    EXPECT_LT(result.p_bulk, 0.05) << formula;
  }
}

// Vitreloy 1: E = 96 GPa, 6.1 g/cm³ and Tg = 625 K.
TEST(BundledModel, KnowsAFamousGlass) {
  const Prediction result = load_model()->predict(parse_formula("Zr41.2Ti13.8Cu12.5Ni10Be22.5"));
  EXPECT_NEAR(result[Property::E].value, 96, 7);
  EXPECT_NEAR(result[Property::density].value, 6.1, 0.15);
  EXPECT_NEAR(result[Property::Tg].value, 625, 15);
  EXPECT_GT(result.p_bulk, 0.8);
  EXPECT_EQ(result.domain(), Domain::inside);
}

TEST(BundledModel, AdmitsWhatItNeverSaw) {
  const auto model = load_model();
  const Prediction known = model->predict(parse_formula("Cu50Zr50"));
  const Prediction unseen = model->predict(parse_formula("Cu45Zr45Os10"));
  EXPECT_EQ(unseen.domain(), Domain::outside);
  EXPECT_TRUE(unseen[Property::E].guessed);
  EXPECT_FALSE(known[Property::E].guessed);
  EXPECT_GT(unseen[Property::E].log_half_width(), 2 * known[Property::E].log_half_width());
  for (const char* formula : {"Cr80B20", "Mo60B20W20"}) {
    EXPECT_NE(model->predict(parse_formula(formula)).domain(), Domain::inside) << formula;
  }
}

TEST(BundledModel, AResultDependsOnNeitherBatchNorRequest) {
  Random random(1, "batch");
  std::vector<Composition> alloys;
  while (alloys.size() < 200) alloys.push_back(draw_alloy(random, glass_forming_elements(), 4));
  const auto model = load_model();
  const std::vector<Prediction> together = model->predict(alloys, Request({Quantity::E}, true));
  for (std::size_t i = 0; i < alloys.size(); i += 19) {
    const Prediction alone = model->predict(alloys[i]);
    EXPECT_EQ(alone[Property::E].high, together[i][Property::E].high);
    EXPECT_EQ(alone.p_bulk, together[i].p_bulk);
    EXPECT_EQ(alone.novelty, together[i].novelty);
  }
}

TEST(DefaultModel, LearnsALawDownToItsScatterWithHonestIntervals) {
  const auto model = train_default_model(merge(rows_of_a_known_law(300, 1)), {});
  const Measurements tested = rows_of_a_known_law(1000, 2);
  std::vector<Composition> alloys;
  for (const Measurement& row : tested) alloys.push_back(row.composition);
  const std::vector<Prediction> predictions = model->predict(alloys, model->abilities());
  const Table errors = error_table(property_outcomes(tested, predictions));
  // The scatter alone gives 2.4%.
  EXPECT_LT(errors.at("mre_percent").numbers.at(0), 3);
  EXPECT_NEAR(errors.at("coverage_percent").numbers.at(0), 91, 5);
  EXPECT_LT(chance_table(chance_outcomes(tested, predictions)).at("brier").numbers.at(0), 0.08);
  EXPECT_REFUSED(model->require({Quantity::Tg}), "Tg");
}

TEST(DefaultModel, ThreadsDoNotChangeTheFileAndTheFileKeepsTheModel) {
  const Measurements rows = merge(rows_of_a_known_law(40, 1));
  const auto model = train_default_model(rows, {});
  const std::string bytes = serialize_model(*model);
  EXPECT_TRUE(bytes == serialize_model(*train_default_model(rows, {.threads = 3})));
  const Prediction read = parse_model(bytes, "a.model")->predict(rows[0].composition);
  EXPECT_EQ(read[Property::E].low, model->predict(rows[0].composition)[Property::E].low);
  EXPECT_EQ(read.p_glass, model->predict(rows[0].composition).p_glass);
}

RC_GTEST_PROP(ModelFile, DamageIsRefusedEvenUnderAFreshChecksum, (std::uint64_t seed)) {
  static const std::string bytes = read_file(test::source_path("tests/data/format-1.model"));
  Random random(seed, "damage");
  std::string flipped = bytes;
  flipped[random.below(bytes.size())] ^= static_cast<char>(1 + random.below(255));
  RC_ASSERT_THROWS_AS(parse_model(flipped, "a.model"), InputError);
  const std::string cut = bytes.substr(0, random.below(bytes.size() - 64));
  RC_ASSERT_THROWS_AS(parse_model(cut, "a.model"), InputError);
  RC_ASSERT_THROWS_AS(parse_model(cut + sha256(cut), "a.model"), InputError);
}

TEST(Estimate, FollowsStudentsTableForFourDegrees) {
  const Estimate estimate = Estimate::from_log(0, 2.132);
  EXPECT_NEAR(estimate.probability_below(estimate.low), 0.05, 1e-6);
  EXPECT_NEAR(estimate.probability_below(std::exp(3.747)), 0.99, 1e-4);
  EXPECT_NEAR(std::log(estimate.quantile(0.25)), -0.741, 1e-3);
}

TEST(Pooling, OwnValuesReplacePublicOnes) {
  Measurements own = {Measurement(parse_formula("Cu50Zr50"))};
  own[0][Property::E] = 80;
  Measurements published = {Measurement(parse_formula("Fe80B20")),
                            Measurement(parse_formula("ZrCu"))};
  published[1][Property::E] = 90;
  published[1][Property::Tg] = 670;
  own[0].glass = GlassClass::amorphous;
  published[1].glass = GlassClass::bulk;
  const Measurements pooled = pool(own, published);
  ASSERT_EQ(pooled.size(), 2);
  EXPECT_EQ(pooled[0][Property::E], 80);
  EXPECT_EQ(pooled[0][Property::Tg], 670);
  EXPECT_EQ(pooled[0].glass, GlassClass::bulk);
  const std::vector<int> folds = {0};
  published.emplace_back(parse_formula("Cu64Zr36"));
  EXPECT_EQ(without_fold(published, SplitBy::random, own, folds, 0).size(), 2);
  EXPECT_EQ(without_fold(published, SplitBy::system, own, folds, 0).size(), 1);
}

}  // namespace
}  // namespace glassforge::alloy
