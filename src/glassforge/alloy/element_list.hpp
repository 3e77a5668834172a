#pragma once

// The elements that a model has seen, as a list in order of atomic number.

#include <span>
#include <vector>

#include "glassforge/core/chemistry/composition.hpp"
#include "glassforge/learn/archive.hpp"

namespace glassforge::alloy {

/// Those that make up at least 0.3 at% of one of the alloys: a trace teaches nothing.
std::vector<Element> elements_of(std::span<const Composition> alloys);

/// The total share of the elements that are not in the list.
double share_beyond(std::span<const Component> shares, std::span<const Element> elements);

std::vector<Element> read_element_list(learn::ArchiveReader& archive);
void write_element_list(learn::ArchiveWriter& archive, std::span<const Element> elements);

}  // namespace glassforge::alloy
