#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/atoms/frame.hpp"

namespace glassforge::atoms {

/// The element with this symbol, in any letter case.
std::optional<Species> find_species(std::string_view symbol);

/// Weighs what a file says of its atom types against the elements that the user gave.
class TypeTable {
 public:
  explicit TypeTable(const std::vector<std::string>& given);

  std::size_t given_count() const { return given_.size(); }

  /// Makes sure that there are at least so many types.
  void extend(std::size_t count) {
    if (count > clues_.size()) clues_.resize(count);
  }
  /// The first label and the first mass of a type stand.
  void set_label(std::size_t type, std::string_view label);
  void set_mass(std::size_t type, double mass_amu);

  /// The type that a row names by a label. A new element makes a new type; any other label that
  /// was never set gives nothing.
  std::optional<std::size_t> type_of(std::string_view label);

  /// The species of the frame's types. Refusals do not name the file.
  std::vector<Species> resolve(const Frame& frame, bool need_elements,
                               std::vector<std::string>& notes) const;

 private:
  struct Clue {
    std::string label;
    double mass_amu = 0;
  };

  Species resolve_type(std::size_t type, bool trust_labels, std::vector<std::string>& notes) const;

  std::vector<Species> given_;
  std::vector<Clue> clues_;
};

}  // namespace glassforge::atoms
