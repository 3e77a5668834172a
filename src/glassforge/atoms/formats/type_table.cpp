#include "glassforge/atoms/formats/type_table.hpp"

#include <algorithm>

#include "glassforge/core/chemistry/elements.hpp"
#include "glassforge/core/error.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::atoms {
namespace {

// Set by those who do not care about mass, and far more common than hydrogen in our users' files.
constexpr double kPlaceholderMass_amu = 1;

std::string symbol_by_mass(double mass_amu) {
  const auto element = find_element_by_mass(mass_amu);
  return std::string(element && mass_amu != kPlaceholderMass_amu ? element->symbol() : "");
}

}  // namespace

std::optional<Species> find_species(std::string_view symbol) {
  std::string proper = lowercase(symbol);
  if (proper.empty() || proper[0] < 'a' || proper[0] > 'z') return {};
  proper[0] = static_cast<char>(proper[0] - 'a' + 'A');
  const auto element = find_element(proper);
  if (!element) return {};
  return Species{proper, element->mass_amu()};
}

TypeTable::TypeTable(const std::vector<std::string>& given) {
  if (given.size() > kMostTypes) refuse("--types: at most {} types are allowed", kMostTypes);
  for (const std::string& symbol : given) {
    const auto species = find_species(symbol);
    if (!species) {
      refuse("--types: {} is not an element's symbol; list them in type order, as in Cu,Zr",
             excerpt(symbol));
    }
    given_.push_back(*species);
  }
  extend(given_.size());
}

void TypeTable::set_label(std::size_t type, std::string_view label) {
  extend(type + 1);
  if (clues_[type].label.empty()) clues_[type].label = label;
}

void TypeTable::set_mass(std::size_t type, double mass_amu) {
  extend(type + 1);
  if (clues_[type].mass_amu == 0) clues_[type].mass_amu = mass_amu;
}

std::optional<std::size_t> TypeTable::type_of(std::string_view label) {
  for (std::size_t type = 0; type < clues_.size(); ++type) {
    if (clues_[type].label == label) return type;
  }
  const auto species = find_species(label);
  if (!species) return {};
  std::size_t type = 0;
  if (given_.empty()) {
    while (type < clues_.size() && find_species(clues_[type].label) != species) ++type;
  } else {
    type = std::find(given_.begin(), given_.end(), *species) - given_.begin();
    if (type == given_.size()) return {};
  }
  set_label(type, label);
  return type;
}

Species TypeTable::resolve_type(std::size_t type, bool trust_labels,
                                std::vector<std::string>& notes) const {
  const Clue& clue = clues_[type];
  const auto labelled = trust_labels ? find_species(clue.label) : std::nullopt;
  const std::string weighed = symbol_by_mass(clue.mass_amu);
  const std::string told = labelled ? labelled->symbol : weighed;
  const bool is_given = type < given_.size();
  if (!is_given && !weighed.empty() && weighed != told) {
    refuse("type {} is called {} but has the mass of {}; say which with --types", type + 1, told,
           weighed);
  }
  if (!is_given && told.empty())
    return {"", clue.mass_amu == kPlaceholderMass_amu ? 0 : clue.mass_amu};

  Species species = is_given ? given_[type] : species_of(told);
  if (!told.empty() && told != species.symbol && weighed != species.symbol) {
    // Putting one element in another's place is a use; listing them in the wrong order is a slip.
    if (std::any_of(given_.begin(), given_.end(), [&](auto& s) { return s.symbol == told; })) {
      refuse(
          "type {} is {} in the file but {} in --types; put --types in type order, or leave it "
          "out",
          type + 1, told, species.symbol);
    }
    notes.push_back(fmt::format("Type {} is {} in the file, and is taken as {} from --types.",
                                type + 1, told, species.symbol));
  } else if (clue.mass_amu > 0 && clue.mass_amu != kPlaceholderMass_amu &&
             (weighed.empty() || weighed == species.symbol)) {
    species.mass_amu = clue.mass_amu;
  }
  return species;
}

std::vector<Species> TypeTable::resolve(const Frame& frame, bool need_elements,
                                        std::vector<std::string>& notes) const {
  std::vector<bool> used(clues_.size());
  for (const std::uint16_t type : frame.types) used[type] = true;
  // LAMMPS calls every type "C" in a dump unless it is told the elements.
  const bool trust_labels =
      std::any_of(clues_.begin(), clues_.end(),
                  [](const Clue& clue) { return !clue.label.empty() && clue.label != "C"; }) ||
      (clues_.size() == 1 && given_.empty());

  std::vector<Species> species;
  for (std::size_t type = 0; type < clues_.size(); ++type) {
    if (!given_.empty() && type >= given_.size() && used[type]) {
      refuse("there are atoms of type {}, but --types names only {}", type + 1, given_.size());
    }
    species.push_back(resolve_type(type, trust_labels, notes));
  }
  while (!species.empty() && species.back().symbol.empty() && !used[species.size() - 1]) {
    species.pop_back();
  }
  for (std::size_t type = 0; need_elements && type < species.size(); ++type) {
    if (!species[type].symbol.empty()) continue;
    refuse(
        "nothing tells the element of type {}; list the elements in type order, as in --types "
        "Cu,Zr",
        type + 1);
  }
  return species;
}

}  // namespace glassforge::atoms
