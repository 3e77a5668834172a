#include "glassforge/alloy/paper/paper_model.hpp"

#include "glassforge/alloy/alloy_sample.hpp"
#include "glassforge/alloy/paper/importance.hpp"
#include "support/files.hpp"

namespace glassforge::alloy {
namespace {

/// Alloys whose modulus follows the mean melting point, and nothing else.
Measurements melting_law_rows(std::size_t count) {
  SampleSpace space{.most_components = 4, .step_percent = 5};
  for (const char* symbol : {"Mg", "Al", "Ti", "Fe", "Cu", "Zr", "Nb", "La", "Au"}) {
    space.elements.push_back(parse_element(symbol));
  }
  const AlloySample sample(space, count, 5);
  Measurements rows;
  for (std::size_t i = 0; i < count; ++i) {
    rows.emplace_back(sample[i])[Property::E] = sample[i].mean(&ElementData::melting_point_K) / 15;
  }
  return rows;
}

TEST(PaperEncoder, GivesElevenScaledInputsAnElementLargestShareFirst) {
  const std::vector<Composition> alloys = {parse_formula("B20Fe80"), parse_formula("Zr60Fe40")};
  learn::FloatMatrix rows;
  PaperEncoder(alloys, PaperInputSet().set()).encode(alloys, rows);
  ASSERT_EQ(rows.columns(), 77);
  EXPECT_NEAR(rows(0, 0), (26.0 - 5) / (40 - 5), 1e-6);
  EXPECT_EQ(rows(0, 11), 0);
  EXPECT_EQ(rows(1, 0), 1);
  // Fe80B20 is 95.38 wt% Fe, and Zr60Fe40 is 71.02 wt% Zr.
  EXPECT_NEAR(rows(1, 1), (71.02 - 4.62) / (95.38 - 4.62), 2e-4);
  for (std::size_t column = 22; column < 77; ++column) EXPECT_EQ(rows(0, column), 0);
}

TEST(PaperModel, LearnsALawAndKnowsWhatItNeverSaw) {
  const PaperTraining training =
      train_paper_model(melting_law_rows(300), {.most_cycles = 1000}, {});
  ASSERT_EQ(training.records.size(), 1);
  EXPECT_EQ(training.records[0].stopping.alloys.size(), 60);
  EXPECT_LT(training.records[0].stopping.mre_percent(), 6);
  EXPECT_FALSE(training.model->abilities().has(Property::yield));

  const Prediction known = training.model->predict(parse_formula("Zr53Cu47"));
  EXPECT_NEAR(known[Property::E].value, (0.53 * 2128 + 0.47 * 1358) / 15, 10);
  EXPECT_FALSE(known[Property::E].guessed);
  const Prediction unknown = training.model->predict(parse_formula("Zr53Re47"));
  EXPECT_EQ(unknown.domain(), Domain::outside);
  EXPECT_TRUE(unknown[Property::E].guessed);
  EXPECT_GT(unknown[Property::E].log_half_width(), 2 * known[Property::E].log_half_width());

  learn::ArchiveWriter written;
  training.model->write(written);
  learn::ArchiveReader reader(written.bytes(), "test");
  EXPECT_EQ(read_paper_model(reader)->predict(parse_formula("Zr53Cu47"))[Property::E].high,
            known[Property::E].high);
  learn::ArchiveReader cut(std::string_view(written.bytes()).substr(0, 900), "cut.model");
  EXPECT_REFUSED(read_paper_model(cut), "cut.model");
}

// A saved paper model holds the scales of its inputs, but not the elements' values. Whoever changes
// these in the element table must keep the old ones for files of format 1.
TEST(PaperModel, ReadsTheValuesThatItsFilesWereFittedTo) {
  std::string values;
  for (int number = 1; number <= kElementCount; ++number) {
    for (const PaperInput input : kPaperOrder) {
      values += fmt::format("{} ", paper_input(input, Element(number)));
    }
  }
  EXPECT_EQ(sha256(values), "fa960240f7b730d191e3a063ca5daf88b869715c0fb8ee7620f5607e14757d87");
}

TEST(PaperModel, RefusesTooFewRows) {
  EXPECT_REFUSED(train_paper_model(melting_law_rows(9), {}, {}), "10 alloys");
}

TEST(Importance, FindsThePropertyThatMadeTheData) {
  for (const auto& paper :
       {std::optional<PaperOptions>(), {{.hidden = {12}, .most_cycles = 200}}}) {
    const Importance found = input_importance(melting_law_rows(150), {paper, 1}, {});
    const std::vector<double>& alone = found.alone.at("mre_E_percent").numbers;
    const auto best = std::min_element(alone.begin(), alone.end()) - alone.begin();
    EXPECT_EQ(found.alone.at("input").texts[best], "melting_point");
    const std::vector<double>& added = found.added.at("mre_E_percent").numbers;
    EXPECT_LT(added[2], added[1] / 2);
    EXPECT_NEAR(found.correlations.at("density").numbers[0], 1, 1e-12);
    EXPECT_GT(found.correlations.at("melting_point").numbers[2], 0.7);
  }
}

}  // namespace
}  // namespace glassforge::alloy
