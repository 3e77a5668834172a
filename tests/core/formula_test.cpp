#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "glassforge/core/chemistry/composition.hpp"
#include "support/files.hpp"

namespace glassforge {
namespace {

std::string canonical(std::string_view text, Basis basis = Basis::atomic) {
  return parse_formula(text, basis).formula();
}

TEST(Formula, NormalisesAGroupBeforeItsMultiplier) {
  EXPECT_EQ(canonical("{[(Fe0.5Co0.5)0.8B0.2]0.95Nb0.05}100"), "Co38Fe38B19Nb5");
  for (const char* text : {"(Cu50Zr50)92Al8", "(Cu0.5Zr0.5)92Al8", "(Cu1Zr1)92Al8",
                           "(Cu46Zr46)92Al8", "(Cu46Zr46)Al8", "Al8[Cu1/2Zr1/2]92"}) {
    EXPECT_EQ(canonical(text), "Cu46Zr46Al8") << text;
  }
  EXPECT_EQ(canonical("Zr62(Ni1/3Cu2/3)28Al10"), "Zr62Cu18.6667Al10Ni9.3333");
  EXPECT_EQ(canonical("(Fe0.5Co0.5)3B"), "Co37.5Fe37.5B25");
}

TEST(Formula, EverySpellingIsOneAlloy) {
  const Composition expected{{Element(29), 1}, {Element(40), 1}};
  for (const char* text : {"Cu50Zr50",
                           "Zr50Cu50",
                           "CuZr",
                           "Cu0.5Zr0.5",
                           "Cu.5Zr.5",
                           "Cu50 Zr50",
                           " Cu 50 Zr 50 ",
                           "Cu₅₀Zr₅₀",
                           "Cu$_{50}$Zr$_{50}$",
                           "Cu${}_{50}$Zr${}_{50}$",
                           "$\\mathrm{Cu_{50}Zr_{50}}$",
                           "Cu_50Zr_50",
                           "Cu<sub>50</sub>Zr<sub>50</sub>",
                           "Cu50\u00a0Zr50",
                           "Cu50-Zr50",
                           "Cu50, Zr50",
                           "Cu50,0Zr50,0",
                           "cu50zr50",
                           "CU50ZR50",
                           "Cu25Zr50Cu25",
                           "Cu50Zr50Al0",
                           "Cu50Zr50 (at.%)",
                           "Cu50% Zr50%",
                           "Cu5e1Zr50",
                           "Cu-50Zr at%",
                           "Cu49.95Zr49.95"}) {
    EXPECT_TRUE(parse_formula(text) == expected) << text;
  }
}

TEST(Formula, ReadsABalance) {
  for (const char* text : {"Fe bal. B20 Si5", "FebalB20Si5", "B20 Si5 Fe(bal)",
                           "Fe Balance, B 20, Si 5", "Fe$_{bal.}$B$_{20}$Si$_5$"}) {
    EXPECT_EQ(canonical(text), "Fe75B20Si5") << text;
  }
  EXPECT_EQ(canonical("Fe bal. C0.2"), "Fe99.8C0.2");
  EXPECT_EQ(canonical("FeBAl"), "Al33.3333B33.3333Fe33.3333");
  EXPECT_REFUSED(parse_formula("Fe bal Co bal B20"), "more than one balance");
  EXPECT_REFUSED(parse_formula("Fe bal B60 Si45"), "nothing for the balance");
  EXPECT_REFUSED(parse_formula("(Fe bal Co0.3)80B20"), "outside brackets");
}

TEST(Formula, NeverGuessesTheBasis) {
  EXPECT_NEAR(parse_formula("Cu50Zr50", Basis::weight).fraction(Element(29)), 0.5894, 5e-5);
  EXPECT_NEAR(parse_formula("Cu50Zr50 wt%").mass_fraction(Element(29)), 0.5, 1e-9);
  EXPECT_NEAR(parse_formula("Ti-6Al-4V", Basis::weight).fraction(Element(13)), 0.102, 5e-4);
  EXPECT_REFUSED(parse_formula("Ti-6Al-4V"), "--basis wt");
  EXPECT_REFUSED(parse_formula("Fe3B", Basis::weight), "totals 4 wt%");
}

TEST(Formula, AFewWholeAtomsAreARatio) {
  EXPECT_EQ(canonical("CuZr2"), "Zr66.6667Cu33.3333");
  EXPECT_EQ(canonical("Fe3B"), "Fe75B25");
  EXPECT_EQ(canonical("Al0.5CoCrFeNi"), "Co22.2222Cr22.2222Fe22.2222Ni22.2222Al11.1111");
  EXPECT_EQ(canonical("Co33Cr33Ni33"), canonical("CoCrNi"));
  for (const char* text : {"Al10Co23B17", "Al(NiB)2", "Fe(Co2B)4"}) {
    EXPECT_REFUSED(parse_formula(text), "--basis ratio");
  }
  EXPECT_EQ(canonical("Al10Co23B17", Basis::ratio), "Co46B34Al20");
  EXPECT_EQ(canonical("Al(NiB)2", Basis::ratio), "B40Ni40Al20");
  EXPECT_EQ(canonical("(Cu50Zr50)92Al8", Basis::ratio), "Cu46Zr46Al8");
}

TEST(Formula, RefusalsNameTheCause) {
  const std::map<std::string, std::string> causes = {
      {"(Fe]", "']' at column 4 does not close '(' at column 1"},
      {"Cu₅₀(Zr₅₀", "'(' at column 5 is never closed"},
      {"Cu50Zr50)", "column 9 closes no bracket"},
      {"Zr50Mm50", "'Mm' at column 5"},
      {"(Fe0.5Co0.5)72B20", "totals 92"},
      {"Zr55Cu30Al10Ni4", "totals 99"},
      {"Fe8B20", "totals 28"},
      {"Fe0.7B0.2", "totals 0.9"},
      {"(Fe0.72B0.2)96Nb4", "group at column 1 totals 0.92"},
      {"(ZrNb)73.4(CuNiAl)26.6", "gives no ratios"},
      {"(Fe,Co)80B20", "gives no ratios"},
      {"Zr-Cu-Al", "without amounts"},
      {"Fe120B-20", "negative"},
      {"Fe1/0B", "column 3"},
      {"Fe1e999", "column 3"},
      {"Fe100-xBx", "'x'"},
      {"Cu50.0.0Zr50", "column 7"},
      {"Fe0", "total 0"},
      {"()100", "empty"},
      {"", "no element"},
      {std::string(100, '(') + "Fe", "nests"},
      {std::string(5000, 'C'), "longer"}};
  for (const auto& cause : causes) EXPECT_REFUSED(parse_formula(cause.first), cause.second);
}

TEST(Formula, ATraceSurvivesPrinting) {
  EXPECT_EQ(canonical("Zr0.99998Y0.00002"), "Zr99.998Y0.002");
  EXPECT_NEAR(parse_formula(canonical("Zr1Y2e-9")).fraction(Element(39)), 2e-9, 1e-12);
  EXPECT_NE(parse_formula("Zr99.998Y0.002").key(), parse_formula("Zr99.996Y0.004").key());
  EXPECT_EQ(parse_formula("Zr66.67Cu33.33").key(), parse_formula("CuZr2").key());
}

RC_GTEST_PROP(Formula, WhatIsPrintedParsesBack, ()) {
  std::vector<Component> amounts(*rc::gen::inRange(1, 14));
  for (Component& part : amounts) {
    part.element = Element(*rc::gen::resize(100, rc::gen::inRange(1, kElementCount + 1)));
    part.fraction = std::pow(1.07, -*rc::gen::inRange(0, 200));
  }
  const Composition alloy(amounts);
  const Composition parsed = parse_formula(alloy.formula());
  RC_ASSERT(parsed.system() == alloy.system());
  RC_ASSERT(distance(parsed, alloy) < 1e-5);
  RC_ASSERT(parsed.formula() == alloy.formula());
}

RC_GTEST_PROP(Formula, AnyTextIsAnAlloyOrRefused, ()) {
  const std::vector<std::string> pieces = {"Fe", "B",  "(", ")", "{", "}",   "50",
                                           "0",  ".",  "/", "-", " ", "_",   "bal",
                                           "%",  "wt", "₅", "e", ",", "\xff"};
  for (int attempt = 0; attempt < 30; ++attempt) {
    std::string text;
    for (int left = *rc::gen::inRange(0, 8); left > 0; --left) text += *rc::gen::elementOf(pieces);
    try {
      double total = 0;
      for (const Component& part : parse_formula(text)) total += part.fraction;
      RC_ASSERT(std::abs(total - 1) < 1e-9);
    } catch (const InputError& error) {
      RC_ASSERT(std::string_view(error.what()).starts_with("formula '"));
    }
  }
}

}  // namespace
}  // namespace glassforge
