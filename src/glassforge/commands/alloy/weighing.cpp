#include "glassforge/commands/alloy/weighing.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/core/text.hpp"

namespace glassforge::commands {
namespace {

// Five digits of the charge and three of a small addition, but no finer than an analytical balance.
int decimals_to_weigh(double grams, double charge_g) {
  const double wanted =
      std::max(4 - std::floor(std::log10(charge_g)), 2 - std::floor(std::log10(grams)));
  return static_cast<int>(std::clamp(wanted, 0.0, 4.0));
}

}  // namespace

Option charge_option() {
  return {.name = "charge-g",
          .kind = Option::Kind::number,
          .help = "Give the grams of each element for a charge of this many grams",
          .positive = true};
}

void require_charge_for_table(const Arguments& arguments) {
  if (arguments.text("table") == "charge" && !arguments.has("charge-g")) {
    refuse("--table charge needs --charge-g");
  }
}

Table weigh_out(std::span<const Composition> alloys, double charge_g, Table& listed) {
  Table sheet{"charge"};
  sheet.add_texts("formula");
  sheet.add_texts("weigh_out").heading = fmt::format("grams for {:g} g", charge_g);
  std::vector<Element> elements;
  for (const Composition& alloy : alloys) {
    std::vector<std::string> amounts;
    for (const auto& [element, fraction] : alloy) {
      const double grams = charge_g * alloy.mass_fraction(element);
      amounts.push_back(
          fmt::format("{} {:.{}f}", element.symbol(), grams, decimals_to_weigh(grams, charge_g)));
      if (std::count(elements.begin(), elements.end(), element) == 0) elements.push_back(element);
    }
    sheet.at("formula").texts.push_back(alloy.formula());
    sheet.at("weigh_out").texts.push_back(join(amounts));
  }
  for (const Element element : elements) {
    Column grams{.name = fmt::format("{}_g", element.symbol()), .digits = 5, .detail = true};
    for (const Composition& alloy : alloys) {
      grams.numbers.push_back(charge_g * alloy.mass_fraction(element));
    }
    listed.columns.push_back(grams);
    sheet.columns.push_back(std::move(grams));
  }
  return sheet;
}

}  // namespace glassforge::commands
