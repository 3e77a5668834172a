#include "glassforge/alloy/data/glass_labels.hpp"

#include <map>

#include "glassforge/core/text.hpp"

namespace glassforge::alloy {
namespace {

struct GlassWords {
  GlassClass glass;
  std::string_view words;
  /// These tell only in a column that is headed `glass`.
  std::string_view short_words;
};

// A sample that is only partly a glass has failed.
constexpr GlassWords kGlassWords[] = {
    {GlassClass::crystal,
     "crystal crystalline fullycrystalline partiallycrystalline partlycrystalline "
     "partiallyamorphous partlyamorphous amorphouscrystalline crystallineamorphous",
     "cr cra no false"},
    {GlassClass::not_bulk, "notbulk", ""},
    {GlassClass::amorphous, "amorphous fullyamorphous glass glassy", "am yes true"},
    {GlassClass::ribbon, "rmg", "ribbon"},
    {GlassClass::bulk, "bmg", "bulk"}};

std::optional<GlassClass> class_of_label(std::string_view label, bool with_short_words) {
  using Meaning = std::pair<GlassClass, bool>;
  static const auto meanings = [] {
    std::map<std::string_view, Meaning> all;
    for (const auto& [glass, words, short_words] : kGlassWords) {
      for (const std::string_view word : split_words(words)) all[word] = {glass, false};
      for (const std::string_view word : split_words(short_words)) all[word] = {glass, true};
    }
    return all;
  }();
  const auto found = meanings.find(name_key(label));
  if (found == meanings.end()) return {};
  const auto [glass, is_short] = found->second;
  return is_short && !with_short_words ? std::nullopt : std::optional(glass);
}

/// A column of results under another name counts if it mostly says "amorphous" or "crystalline".
/// Left unread, it would lose the failures, whose rows hold nothing else.
std::optional<std::size_t> find_structure_column(const Sheet& sheet) {
  for (const char* name : {"structure", "phase", "xrd", "xrd result", "result"}) {
    const auto column = sheet.find(name);
    int lead = 0;
    for (std::size_t row = 0; column && row < sheet.rows(); ++row) {
      const std::string_view label = sheet.text(row, *column);
      if (!means_missing(label)) lead += class_of_label(label, false) ? 1 : -1;
    }
    if (lead > 0) return column;
  }
  return {};
}

/// A rod that crystallised says nothing of a ribbon, nor a glassy ribbon of a rod.
GlassClass at_size(GlassClass glass, double cast_mm, double critical_mm) {
  using enum GlassClass;
  if (glass == amorphous) {
    if (cast_mm >= kBulk_mm || critical_mm >= kBulk_mm) return bulk;
    return critical_mm < kBulk_mm ? ribbon : amorphous;
  }
  if (glass != crystal || !(cast_mm >= kBulk_mm)) return glass;
  return critical_mm >= kBulk_mm ? bulk : not_bulk;
}

// A crystalline sample is stiffer and denser than its glass. True if it had such a value.
bool forget_properties_of_crystal(Measurement& row) {
  using enum Property;
  bool had_any = false;
  for (const Property property : {E, yield, G, K, hardness, density}) {
    had_any = had_any || row.has(property);
    row[property] = kMissing;
  }
  return had_any;
}

}  // namespace

std::vector<std::size_t> read_glass_classes(const Sheet& sheet, std::span<Measurement> rows,
                                            std::vector<std::string>& notes) {
  const auto named = sheet.find_any({"glass", "glass class", "gfa"});
  const auto column = named ? named : find_structure_column(sheet);
  if (!column) return {};
  const auto size = sheet.find_any(
      {"diameter", "rod diameter", "cast diameter", "casting diameter", "sample diameter"});
  const std::vector<double> cast_mm =
      size ? sheet.numbers(*size, "mm") : std::vector<double>(rows.size(), kMissing);
  std::size_t crystals = 0;
  std::size_t measured_crystals = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::string_view label = sheet.text(row, *column);
    if (means_missing(label)) continue;
    const auto glass = class_of_label(label, true);
    if (!glass) {
      sheet.refuse(row,
                   "{} is not a glass class; write crystal, amorphous, ribbon or bulk, or leave it "
                   "empty",
                   excerpt(label));
    }
    rows[row].glass = at_size(*glass, cast_mm[row], rows[row][Property::Dmax]);
    crystals += rows[row].glass == GlassClass::crystal ? 1 : 0;
    if (*glass <= GlassClass::not_bulk && forget_properties_of_crystal(rows[row]))
      ++measured_crystals;
  }
  if (measured_crystals > 0) {
    notes.push_back(fmt::format(
        "{}: the moduli, strength, hardness and density of {} crystalline samples are left out, "
        "since they are not those of a glass.",
        sheet.name(), measured_crystals));
  }
  if (size) return {*column, *size};
  if (!named && crystals > 0) {
    notes.push_back(
        fmt::format("{}: {} crystalline rows count as failures even as ribbons; if they are rods, "
                    "add a column 'diameter (mm)'.",
                    sheet.name(), crystals));
  }
  return {*column};
}

}  // namespace glassforge::alloy
