#pragma once

// Failed alloys of four or more elements are seldom published, so the data says that more elements
// means glass. Random alloys with labels from metallurgy stand in for the missing failures.

#include <span>
#include <vector>

#include "glassforge/core/chemistry/composition.hpp"
#include "glassforge/core/random.hpp"

namespace glassforge::alloy {

/// Draws alloys from the elements of a table; common elements come more often.
class BackgroundAlloys {
 public:
  BackgroundAlloys(std::span<const Composition> table, Random random);

  /// Up to `count` alloys of two to seven elements that obey the rules for solid solutions.
  std::vector<Composition> solid_solutions(std::size_t count);

  /// Alloys of four to seven elements; none if the table has too few elements.
  std::vector<Composition> many_element_alloys(std::size_t count);

 private:
  Composition draw(std::size_t elements);

  std::vector<Element> urn_;
  std::size_t distinct_ = 0;
  Random random_;
};

/// Atoms of nearly one size that hardly attract each other crystallise as a solid solution (Zhang,
/// Zhou, Lin, Chen and Liaw, Advanced Engineering Materials 10, 534).
bool forms_solid_solution(const Composition& alloy);

/// The ternary that is most like the alloy: the cheapest element is replaced by the most similar of
/// the others until three are left.
Composition nearest_ternary(const Composition& alloy);

}  // namespace glassforge::alloy
