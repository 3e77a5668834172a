#include "glassforge/core/reading/sheet.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

#include "support/files.hpp"

namespace glassforge {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Sheet sheet_of(std::string_view text) { return Sheet::parse(text, "t.csv"); }

std::vector<std::string> first_column(const Sheet& sheet) {
  std::vector<std::string> texts(sheet.rows());
  for (std::size_t row = 0; row < sheet.rows(); ++row) texts[row] = sheet.text(row, 0);
  return texts;
}

void expect_two_alloys(const Sheet& sheet) {
  ASSERT_EQ(sheet.rows(), 2);
  EXPECT_EQ(sheet.text(1, sheet.require("formula")), "Fe80B20");
  EXPECT_THAT(sheet.numbers(sheet.require("E"), "GPa"),
              ElementsAre(DoubleNear(85.5, 1e-9), DoubleNear(1160.25, 1e-9)));
}

TEST(Sheet, ReadsOneTableHoweverItIsSaved) {
  for (const std::string_view text : {
           "formula,E\nCu50Zr50,85.5\nFe80B20,1160.25\n",
           "\xEF\xBB\xBF\"Formula\" , \"e\"\r\nCu50Zr50, 85.5\r\n\r\n,\r\nFe80B20,\"1,160.25\"",
           "formula,E\rCu50Zr50,85.5\rFe80B20,1160.25\r",
           "Alloys, measured 2024\n\nformula;E [GPa];\nCu50Zr50;85,5;\nFe80B20;1.160,25;\n",
           "sep=;\nformula;E\nCu50Zr50;85,5\nFe80B20;1\u00A0160,25\nTotal;1245,75\n",
           "Operator\tK\xE9\nRows\t2\n\nformula\tE\n\tMPa\nCu50Zr50\t85500\nFe80B20\t1160250\n",
           "my alloys\nformula   E (MPa)\nCu50 Zr50  85500\n# doubtful\nFe80B20   1.16025e6\n",
           "# saved by a script\n# formula E_GPa\nCu50Zr50 85,5\nFe80B20 1160,25\n",
           "| formula | E |\n|---|--:|\n| Cu50Zr50 | 85.5 |\n| Fe80B20 | 1160.25 |\n",
           "formula|E\nCu50Zr50|85.5\n\nformula|E\nFe80B20|1160.25\n",
           ",elastic,\nformula,E,note\nCu50Zr50,85.5,\"a \"\"b\"\",\nc\"\nFe80B20,1160.25\n",
       }) {
    SCOPED_TRACE(text);
    expect_two_alloys(sheet_of(text));
  }
}

TEST(Sheet, ReadsWorkbooks) {
  const std::string path = test::source_path("tests/data/workbook.xlsx");
  const Sheet sheet = Sheet::read(path);
  expect_two_alloys(sheet);
  EXPECT_EQ(sheet.line(1), 6);
  EXPECT_NEAR(sheet.numbers(sheet.require("strain"), "%")[0], 1.5, 1e-12);
  EXPECT_THAT(sheet.notes(), ElementsAre(HasSubstr("not 'Other'")));
  EXPECT_THAT(first_column(Sheet::read(path + "#other")), ElementsAre("Pd80Si20"));
  EXPECT_REFUSED(Sheet::read(path + "#none"), "has no worksheet 'none'");
  EXPECT_REFUSED(Sheet::parse(read_file(path).substr(0, 2000), "t.xlsx"), "damaged");
}

TEST(Sheet, ReadsAListOfFormulasWithOrWithoutAHeader) {
  for (const std::string header :
       {"", "formula\n", "ALLOY\n", "Melts of week 3\n\nformula\n", "# to melt\n"}) {
    EXPECT_THAT(first_column(sheet_of(header + "CuZr\nCu50 Zr50\nFe bal. B20 Si5\n")),
                ElementsAre("CuZr", "Cu50 Zr50", "Fe bal. B20 Si5"))
        << header;
  }
  EXPECT_FALSE(sheet_of("Cu50 Zr50\nFe80 B20").has_header());
  EXPECT_THAT(first_column(sheet_of("formula\nsteel\nCu50Zr50\n")),
              ElementsAre("steel", "Cu50Zr50"));
  EXPECT_THAT(first_column(sheet_of("formula,glass\nCuZr,bulk\nFe80B20,ribbon\n")),
              ElementsAre("CuZr", "Fe80B20"));
}

TEST(Sheet, KeepsFirstAndLastRowsThatHoldNoNumber) {
  const Sheet sheet =
      sheet_of("formula,E\nCu50Zr50,about 85\nCuZr2,n/a\nFe80B20,160\n\nNi80P20,\n");
  EXPECT_THAT(first_column(sheet), ElementsAre("Cu50Zr50", "CuZr2", "Fe80B20", "Ni80P20"));
  EXPECT_REFUSED(sheet.number(0, 1), "t.csv:2: 'about 85' in column 'E'");
  EXPECT_FALSE(sheet.number(1, 1));
  EXPECT_EQ(sheet_of("a,b\n1,1\n2,3\n").rows(), 2);
  EXPECT_EQ(sheet_of("a,b\n#DIV/0!,1\n2,3\n").rows(), 2);
}

TEST(Sheet, SettlesAmbiguousNumbersByTheRestOfTheTableOrRefuses) {
  EXPECT_EQ(sheet_of("a;b\n1,234;0,5\n").number(0, 0), 1.234);
  EXPECT_EQ(sheet_of("a;b\n1.234;0,5\n").number(0, 0), 1234);
  EXPECT_EQ(sheet_of("a,b\n\"1,234\",0.5\n").number(0, 0), 1234);
  EXPECT_EQ(sheet_of("a,b\n1.234,5\n").number(0, 0), 1.234);
  EXPECT_REFUSED(sheet_of("a;b\n1,234;5\n").number(0, 0), "may mean 1.234 or 1234");
  EXPECT_REFUSED(sheet_of("a;b\n1.234;5\n").number(0, 0), "may mean 1.234 or 1234");
  EXPECT_REFUSED(sheet_of("a;b\n1,23,4;5\n2;3\n").number(0, 0), "is not a number");
}

TEST(Sheet, ReadsAValueWithoutItsUncertainty) {
  const Sheet sheet = sheet_of("formula;E\nCuZr;98 ± 2\nCuZr2;85,5+/-0,5\nFe3B;90 ± some\n");
  EXPECT_EQ(sheet.number(0, 1), 98);
  EXPECT_EQ(sheet.number(1, 1), 85.5);
  EXPECT_REFUSED(sheet.number(2, 1), "is not a number");
  EXPECT_REFUSED(sheet_of("a;b\n1;2\n3;98 \xB1 2\n").number(1, 1), "save the file as UTF-8");
}

TEST(Sheet, APercentSignInACellAndInItsTitleCountsOnce) {
  const Sheet sheet = sheet_of("a,b (%),c (percent),d (at.%)\n5%,5%,5%,5%\n");
  EXPECT_EQ(sheet.number(0, 0), 0.05);
  for (const std::size_t column : {1, 2, 3}) EXPECT_EQ(sheet.number(0, column), 5);
}

TEST(Sheet, FindsAColumnByAnySpellingOfItsUnit) {
  const Sheet sheet = sheet_of("T (K),T (degC)\n300,27\n");
  EXPECT_EQ(sheet.find("T [°C]"), 1);
  EXPECT_FALSE(sheet.find("T (°F)"));
  EXPECT_FALSE(find_unit("Mn"));
}

TEST(Sheet, RefusesWhatItCannotReadSafely) {
  EXPECT_REFUSED(sheet_of("\n \n"), "is empty");
  EXPECT_REFUSED(sheet_of("formula,E\n"), "no rows");
  EXPECT_REFUSED(sheet_of("formula,E\nCu50Zr50,85\nFe80B20,85,5\nCuZr2,70\n"),
                 "t.csv:3: has 3 cells");
  EXPECT_REFUSED(sheet_of("a b c\n1 2 3\n4 5\n6 7 8\n"), "t.csv:3: has 2 values");
  EXPECT_REFUSED(sheet_of("a,b\n1,2\n3,4\n5,6\n7"), "t.csv:5: the file stops");
  EXPECT_REFUSED(sheet_of("a,b\n1,2\n\"3,4\n"), "t.csv:3: a quotation mark");
  EXPECT_REFUSED(sheet_of("a,a\n1,2\n").find("a"), "both named");
  EXPECT_REFUSED(sheet_of("a,E (K)\n1,2\n").numbers(1, "GPa"), "is in 'K'");
  EXPECT_REFUSED(sheet_of(std::string_view("\xFF\xFE"
                                           "a\0,\0",
                                           6)),
                 "UTF-8");
}

TEST(Sheet, SaysWhenItPassesOverASecondTable) {
  const Sheet sheet = sheet_of("x,y\n1,2\n3,4\n\nmin,max\n1,4\n");
  EXPECT_EQ(sheet.rows(), 2);
  EXPECT_THAT(sheet.notes(), ElementsAre(HasSubstr("lines 5 to 6")));
}

TEST(Sheet, TakesATableFromMemory) {
  Table table;
  table.add_texts("formula", {"Cu50Zr50", "Fe80B20"});
  table.add_numbers("E (MPa)", {85500, 1160250});
  const Sheet sheet(table, "frame");
  expect_two_alloys(sheet);
  EXPECT_EQ(sheet.where(1), "frame, row 2");
}

TEST(Units, AreFoundInTitles) {
  for (const auto* title :
       {"Tg [°C]", "Tg (\260C)", "Tg_C", "Tg/degC", "Tg, ℃", "Tg in °C", "Tg_[c]"}) {
    const Heading heading = parse_heading(title);
    EXPECT_EQ(heading.name, "Tg") << title;
    EXPECT_DOUBLE_EQ(convert(400, unit_named(heading.unit), unit_named("K")), 673.15) << title;
  }
  EXPECT_EQ(parse_heading("density_g_cm3").name, "density");
  EXPECT_EQ(parse_heading("lateral_strain_1").unit, "");
  EXPECT_EQ(parse_heading("T_m").unit, "");
  EXPECT_NEAR(convert(212, unit_named("°F"), unit_named("°C")), 100, 1e-9);
  EXPECT_NEAR(convert(1, unit_named("ksi"), unit_named("N/mm²")), 6.894757, 1e-6);
  EXPECT_EQ(unit_named("m/m").quantity, Quantity::ratio);
  EXPECT_EQ(likely_unit(1800, unit_named("GPa"), 0.05, 7).value_or(Unit{}).symbol, "MPa");
}

RC_GTEST_PROP(Sheet, ReadsBackNumbersInAnyDialect, ()) {
  const std::string separator = *rc::gen::element<std::string>(",", ";", "\t", " ", ", ");
  const bool decimal_comma = separator[0] != ',' && *rc::gen::arbitrary<bool>();
  const auto values = *rc::gen::nonEmpty<std::vector<int>>();
  std::string text =
      *rc::gen::element<std::string>("", "A title\n", "A title\n\n") + "x" + separator + "y\n";
  for (const int value : values) {
    std::string number = fmt::format("{:.4f}", value / 16.0);
    if (decimal_comma) std::replace(number.begin(), number.end(), '.', ',');
    text += fmt::format("{}{}{}\n", value, separator, number);
  }
  const Sheet sheet = sheet_of(text);
  RC_ASSERT(sheet.rows() == values.size());
  for (std::size_t row = 0; row < values.size(); ++row)
    RC_ASSERT(sheet.number(row, sheet.require("y")) == values[row] / 16.0);
}

RC_GTEST_PROP(Sheet, AnyTextIsReadOrRefused, ()) {
  const auto text = *rc::gen::container<std::string>(
      rc::gen::elementOf(std::string("0112.,,;\t \"\n\n\r#aE(%)-")));
  try {
    const Sheet sheet = sheet_of(text);
    RC_ASSERT(sheet.rows() > 0U);
    for (std::size_t column = 0; column < sheet.columns(); ++column)
      RC_ASSERT(sheet.numbers(column).size() == sheet.rows());
  } catch (const InputError& error) {
    RC_ASSERT(std::string_view(error.what()).starts_with("t.csv"));
  }
}

}  // namespace
}  // namespace glassforge
