#include "glassforge/alloy/data/measurement_reader.hpp"

#include <algorithm>

#include "glassforge/alloy/data/glass_labels.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::alloy {
namespace {

/// Other names for each property, beside its column, short name and label.
constexpr std::array<std::string_view, kPropertyCount> kOtherHeaders = {
    "young modulus,elastic modulus,modulus of elasticity,modulus",
    "yield stress,sigma y,σy,ys,rp0.2",
    "modulus of rigidity",
    "",
    "vickers hardness,microhardness,vickers,hv,h",
    "rho,ρ,mass density",
    "glass transition",
    "crystallization temperature,tx1,onset of crystallization",
    "liquidus,tliq",
    "dc,critical diameter,max diameter"};

std::optional<std::size_t> find_property_column(const Sheet& sheet, Property property) {
  const PropertyInfo& known = info(property);
  std::vector<std::string_view> names = {known.label, known.short_name, known.column};
  for (const std::string_view other : split(kOtherHeaders[index(property)], ',')) {
    if (!other.empty()) names.push_back(other);
  }
  return sheet.find_any(names);
}

bool holds_formulas(const Sheet& sheet, std::size_t column) {
  for (std::size_t row = 0; row < std::min<std::size_t>(sheet.rows(), 5); ++row) {
    try {
      if (parse_formula(sheet.text(row, column), Basis::ratio).size() > 1) return true;
    } catch (const InputError&) {
      continue;
    }
  }
  return false;
}

/// "Composition (wt%)" or "Fe [at.%]".
std::optional<Basis> basis_of_heading(const Heading& heading) {
  const std::string text = lowercase(heading.text);
  const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
  if (has("wt") || has("weight") || has("mass")) return Basis::weight;
  if (has("at%") || has("at.%") || has("at. %") || has("at %")) return Basis::atomic;
  return {};
}

std::string_view symbol_of_heading(const Heading& heading) {
  return std::string_view(heading.text).substr(0, heading.text.find_first_of(" _([,/"));
}

std::vector<std::size_t> element_columns(const Sheet& sheet) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < sheet.columns(); ++column) {
    const Heading& heading = sheet.heading(column);
    const std::string_view symbol = symbol_of_heading(heading);
    // K and H are more often the bulk modulus and the hardness.
    const bool bare = symbol == heading.text && symbol != "K" && symbol != "H";
    const bool share = heading.text.find('%') != std::string::npos || basis_of_heading(heading);
    if (find_element(symbol) && (bare || share)) columns.push_back(column);
  }
  return columns;
}

[[noreturn]] void refuse_implausible(const Sheet& sheet, std::size_t row, std::size_t column,
                                     Property property) {
  const PropertyInfo& known = info(property);
  const Heading& heading = sheet.heading(column);
  const double written = sheet.number(row, column).value_or(kMissing);
  const auto likely = likely_unit(written, unit_named(known.unit), known.lowest, known.highest);
  sheet.refuse(
      row, "{} {} {} is implausible: alloys lie between {} and {} {}. {}", known.label, written,
      heading.unit.empty() ? known.unit : heading.unit, known.lowest, known.highest, known.unit,
      likely && written != 0
          ? fmt::format("It is probably in {0}: correct it, or head the column '{1} ({0})'",
                        likely->symbol, known.short_name)
          : "Correct it, or leave the cell empty");
}

/// Most temperatures in °C would also be plausible in K. Glasses of high-melting elements lie above
/// 0.31 of their mean melting point and melt above 0.53 of it, so a column without a unit that lies
/// below is not taken as K.
void refuse_bare_celsius(const Sheet& sheet, const Measurements& rows, Property property) {
  std::vector<std::size_t> low;
  std::size_t judged = 0;
  const double least = property == Property::Tl ? 0.53 : 0.31;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double melting = rows[row].composition.mean(&ElementData::melting_point_K);
    if (!rows[row].has(property) || melting < 1450) continue;
    ++judged;
    if (rows[row][property] < least * melting) low.push_back(row);
  }
  if (2 * low.size() <= judged) return;
  sheet.refuse(low[0],
               "{0} {1} is too low for {2} in K and is probably in °C; head the column "
               "'{0} (°C)' or '{0} (K)'",
               info(property).short_name, rows[low[0]][property],
               rows[low[0]].composition.formula());
}

void refuse_bare_beside_celsius(const Sheet& sheet, Property property) {
  for (const Property other : {Property::Tg, Property::Tx, Property::Tl}) {
    const auto column = find_property_column(sheet, other);
    if (!column) continue;
    const std::optional<Unit> unit = find_unit(sheet.heading(*column).unit);
    if (!unit || unit->offset == 0) continue;
    refuse("{0}: {1} has no unit, but {2} is in {3}; head the column '{1} ({3})' or '{1} (K)'",
           sheet.name(), info(property).short_name, info(other).short_name, unit->symbol);
  }
}

void read_property(const Sheet& sheet, std::size_t column, Property property, Measurements& rows,
                   std::vector<std::string>& notes) {
  const PropertyInfo& known = info(property);
  const std::vector<double> values = sheet.numbers(column, known.unit);
  std::size_t zeros = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (property == Property::Dmax && values[row] == 0) {
      ++zeros;
      continue;
    }
    if (values[row] < known.lowest || values[row] > known.highest) {
      refuse_implausible(sheet, row, column, property);
    }
    rows[row][property] = values[row];
  }
  if (zeros > 0) {
    notes.push_back(
        fmt::format("{}: Dmax is 0 in {} rows, which count as unmeasured; the column "
                    "'glass' says what did not vitrify.",
                    sheet.name(), zeros));
  }
  const Heading& heading = sheet.heading(column);
  if (!heading.unit.empty() || name_key(heading.text) == name_key(known.unit)) return;
  if (known.unit == "K") {
    refuse_bare_beside_celsius(sheet, property);
    refuse_bare_celsius(sheet, rows, property);
  }
  notes.push_back(fmt::format("{}: {} has no unit and was read in {}.", sheet.name(),
                              excerpt(heading.text), known.unit));
}

/// Published tables hold a few mild cases, in which nobody can tell which value is wrong. A gross
/// one points to swapped columns or a wrong unit.
void drop_disordered(const Sheet& sheet, Measurements& rows, std::vector<std::string>& notes) {
  constexpr double kGross_K = 100;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    while (const auto pair = disordered_temperatures(rows[row])) {
      const std::string fault = fmt::format("{} is {:g} K but {} only {:g} K",
                                            info(pair->first).short_name, rows[row][pair->first],
                                            info(pair->second).short_name, rows[row][pair->second]);
      if (rows[row][pair->first] > rows[row][pair->second] + kGross_K) {
        sheet.refuse(row, "{}; correct them, or check their units", fault);
      }
      notes.push_back(fmt::format("{}: for {}, {}; both were left out.", sheet.name(),
                                  rows[row].composition.formula(), fault));
      rows[row][pair->first] = rows[row][pair->second] = kMissing;
    }
  }
}

std::vector<std::string> read_sources(const Sheet& sheet, std::size_t row,
                                      std::optional<std::size_t> column) {
  std::vector<std::string> sources;
  for (const std::string_view source : split(column ? sheet.text(row, *column) : "", ';')) {
    if (!source.empty()) sources.emplace_back(source);
  }
  if (sources.empty()) sources.push_back(Path(sheet.name()).filename().string());
  return sources;
}

}  // namespace

AlloyColumns::AlloyColumns(const Sheet& sheet, Basis basis) : sheet_(sheet), basis_(basis) {
  if (const auto named = sheet.find_any({"formula", "composition", "chemical formula",
                                         "alloy composition", "chemical composition"})) {
    columns_ = {*named};
  } else if (auto elements = element_columns(sheet); elements.size() > 1) {
    columns_ = std::move(elements);
    by_element_ = true;
  } else if (const auto alloy = sheet.find_any({"alloy", "alloys", "material"})) {
    columns_ = {*alloy};
  }
  for (std::size_t column = 0; columns_.empty() && column < sheet.columns(); ++column) {
    if (sheet.columns() == 1 || holds_formulas(sheet, column)) columns_ = {column};
  }
  if (columns_.empty()) {
    refuse("{}: has no column 'formula'; its columns are {}", sheet.name(), sheet.list_columns());
  }
  for (const std::size_t column : columns_) {
    const Heading& heading = sheet.heading(column);
    basis_ = basis_of_heading(heading).value_or(basis_);
  }
}

std::string AlloyColumns::formula(std::size_t row) const {
  if (!by_element_) return std::string(sheet_.text(row, columns_[0]));
  std::string text;
  for (const std::size_t column : columns_) {
    const std::string_view symbol = symbol_of_heading(sheet_.heading(column));
    if (lowercase(sheet_.text(row, column)).starts_with("bal")) {
      text += fmt::format("{} bal ", symbol);
    } else if (const double amount = sheet_.number(row, column).value_or(0); amount != 0) {
      text += fmt::format("{}{}", symbol, amount);
    }
  }
  return text;
}

Composition AlloyColumns::composition(std::size_t row) const {
  const std::string text = formula(row);
  if (text.empty()) sheet_.refuse(row, "has no formula; give one, or remove the row");
  try {
    return parse_formula(text, basis_);
  } catch (const InputError& error) {
    sheet_.refuse(row, "{}", error.what());
  }
}

bool AlloyColumns::includes(std::size_t column) const {
  return std::find(columns_.begin(), columns_.end(), column) != columns_.end();
}

std::vector<Composition> read_formulas(const Sheet& sheet, Basis basis) {
  const AlloyColumns columns(sheet, basis);
  std::vector<Composition> alloys;
  alloys.reserve(sheet.rows());
  for (std::size_t row = 0; row < sheet.rows(); ++row) alloys.push_back(columns.composition(row));
  return alloys;
}

Measurements read_measurements(const Sheet& sheet, Basis basis, std::vector<std::string>& notes) {
  const AlloyColumns alloys(sheet, basis);
  Measurements rows;
  rows.reserve(sheet.rows());
  for (std::size_t row = 0; row < sheet.rows(); ++row) rows.emplace_back(alloys.composition(row));

  notes.insert(notes.end(), sheet.notes().begin(), sheet.notes().end());
  std::vector<std::size_t> used;
  for (const Property property : kProperties) {
    const auto column = find_property_column(sheet, property);
    if (!column || alloys.includes(*column)) continue;
    read_property(sheet, *column, property, rows, notes);
    used.push_back(*column);
  }
  for (const std::size_t column : read_glass_classes(sheet, rows, notes)) used.push_back(column);
  if (used.empty()) {
    refuse(
        "{}: has no column of measurements, such as 'E (GPa)', 'Tg (K)' or 'glass'; its columns "
        "are {}",
        sheet.name(), sheet.list_columns());
  }
  drop_disordered(sheet, rows, notes);
  const auto source = sheet.find_any({"sources", "source", "reference", "doi"});
  if (source) used.push_back(*source);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row].sources = read_sources(sheet, row, source);
  }
  std::vector<std::string> ignored;
  for (std::size_t column = 0; column < sheet.columns(); ++column) {
    if (alloys.includes(column) || std::count(used.begin(), used.end(), column) > 0) continue;
    ignored.push_back(excerpt(sheet.heading(column).text));
  }
  if (!ignored.empty()) {
    notes.push_back(fmt::format("{}: columns not read: {}.", sheet.name(), join(ignored)));
  }
  const auto blank = std::erase_if(rows, [](const Measurement& row) { return row.empty(); });
  if (rows.empty()) refuse("{}: all its measurements are empty", sheet.name());
  if (blank > 0) {
    notes.push_back(fmt::format(
        "{}: {} rows hold no measurement and were left out; a failure is 'crystal' under 'glass'.",
        sheet.name(), blank));
  }
  return rows;
}

}  // namespace glassforge::alloy
