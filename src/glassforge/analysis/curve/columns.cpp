#include "glassforge/analysis/curve/columns.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "glassforge/core/text.hpp"

namespace glassforge::analysis {
namespace {

bool mentions(std::string_view key, std::string_view words) {
  const auto list = split_words(words);
  return std::any_of(list.begin(), list.end(), [&](std::string_view word) {
    return key.find(word) != std::string_view::npos;
  });
}

bool is_one_of(std::string_view key, std::string_view words) {
  const auto list = split_words(words);
  return std::find(list.begin(), list.end(), key) != list.end();
}

// Splits "sxx", "stressy" and "thermopress1" into a stem and an axis.
char take_axis(std::string& key) {
  for (const char axis : {'x', 'y', 'z'}) {
    const char digit = static_cast<char>(axis - 'x' + '1');
    for (const std::string& end : {std::string(2, axis), std::string(2, digit),
                                   std::string(1, axis), std::string(1, digit)}) {
      if (!key.ends_with(end)) continue;
      const std::string stem = key.substr(0, key.size() - end.size());
      const bool tensor = end.size() == 2 || end[0] == axis
                              ? is_one_of(stem, "s p e l stress sigma sig press strain eps epsilon")
                              : stem.ends_with("press");
      if (!tensor) continue;
      key = stem;
      return axis;
    }
  }
  return 0;
}

// Titles of 8-bit files match too, since letters with accents are left out of the stems.
ColumnRole role_by_name(std::string_view key, char axis) {
  using enum ColumnRole;
  if (mentions(key, "rate speed geschw vitesse modul energy plastic") &&
      !mentions(key, "calibrate"))
    return other;
  if (axis != 0)
    return key == "l" ? box_length : key.starts_with('e') || key == "strain" ? strain : stress;
  if (mentions(key, "lateral transvers querdehn")) return lateral_strain;
  if (mentions(key, "stress spannung contrainte sigma σ")) return stress;
  if (mentions(key, "strain dehnung stauchung formation epsilon ε") || key == "eps") return strain;
  if (mentions(key, "force load kraft charge")) return force;
  if (mentions(key, "extensom elongation allongement ngerung nderung lvdt gauge gage"))
    return elongation;
  if (mentions(key,
               "crosshead traverse travel stroke position placement extension weg course depth"))
    return travel;
  return other;
}

ColumnRole role_with_unit(ColumnRole role, Quantity quantity) {
  using enum ColumnRole;
  if (role == stress || role == force) {
    return quantity == Quantity::stress ? stress : quantity == Quantity::force ? force : other;
  }
  if (quantity == Quantity::ratio && (role == elongation || role == travel)) return strain;
  if (quantity == Quantity::length && role == strain) return elongation;
  return quantity == Quantity::ratio || (quantity == Quantity::length && role != lateral_strain)
             ? role
             : other;
}

struct Setting {
  std::string key;
  Unit unit;
  double value;
};

// "Width,10.1,mm", "Area (mm2);5,96" or "Gauge length: 25 mm".
std::optional<Setting> parse_setting(const std::vector<std::string>& cells) {
  std::string row = join(cells, " ");
  std::replace_if(
      row.begin(), row.end(), [](char c) { return c == ':' || c == '='; }, ' ');
  const std::vector<std::string_view> words = split_words(row);
  const auto word = std::find_if(words.begin(), words.end(), parse_written_number);
  if (word == words.end() || word == words.begin()) return {};
  const auto number = parse_written_number(*word);
  const Heading label = parse_heading({row.data(), word->data()});
  const auto unit = find_unit(word + 1 != words.end() ? word[1] : label.unit);
  if (!unit || !number || number->value <= 0 ||
      (number->ambiguous && number->mark == DecimalMark::comma))
    return {};
  std::string key = name_key(label.name);
  std::erase_if(key, [](unsigned char c) { return c >= 0x80; });
  return Setting{key, *unit, unit->to_base(number->value)};
}

}  // namespace

ColumnMeaning column_meaning(const Heading& heading) {
  const auto unit = find_unit(heading.unit);
  std::string_view title = unit ? heading.name : heading.text;
  ColumnMeaning meaning{.simulated = title.starts_with("v_") || title.starts_with("c_") ||
                                     title.starts_with("f_")};
  if (meaning.simulated) title.remove_prefix(2);
  std::string key = name_key(title);
  meaning.axis = take_axis(key);
  meaning.simulated |= meaning.axis != 0;
  meaning.role = role_by_name(key, meaning.axis);
  meaning.from_crosshead = mentions(key, "crosshead traverse travel stroke placement extension") ||
                           meaning.role == ColumnRole::travel;
  meaning.second_choice = mentions(key, "true wahre vraie soll setpoint command target consigne");
  if (unit) meaning.role = role_with_unit(meaning.role, unit->quantity);
  return meaning;
}

double round_section_mm2(double diameter_mm) {
  return std::numbers::pi / 4 * diameter_mm * diameter_mm;
}

SpecimenSize stated_specimen_size(const Sheet& sheet) {
  SpecimenSize size;
  std::optional<double> width, thickness, diameter, length;
  for (const auto& cells : sheet.preamble()) {
    const auto setting = parse_setting(cells);
    if (!setting) continue;
    const std::string& key = setting->key;
    if (mentions(key, "final break fracture bruch ruptur")) continue;
    if (setting->unit.quantity == Quantity::area && mentions(key, "area section querschnitt s0 a0"))
      size.area_mm2 = setting->value;
    if (setting->unit.quantity != Quantity::length) continue;
    if (mentions(key, "width breite largeur")) width = setting->value;
    if (mentions(key, "thickness dicke paisseur")) thickness = setting->value;
    if (mentions(key, "diamet diamtre durchmesser")) diameter = setting->value;
    if (is_one_of(key, "length height specimenlength specimenheight")) length = setting->value;
    if (mentions(key, "l0 gaugelength gagelength messlnge")) size.length_mm = setting->value;
  }
  const bool flat = width && thickness;
  if (!size.area_mm2 && flat && !diameter) size.area_mm2 = *width * *thickness;
  if (!size.area_mm2 && diameter && !flat) size.area_mm2 = round_section_mm2(*diameter);
  if (!size.length_mm) size.length_mm = length;
  return size;
}

}  // namespace glassforge::analysis
