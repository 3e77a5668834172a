#pragma once

// What a formula says, before its numbers are given a meaning. For parse_formula() alone.

#include <optional>
#include <string_view>
#include <vector>

#include "glassforge/core/chemistry/composition.hpp"

namespace glassforge {

/// An element or a bracketed group, with the number after it.
struct FormulaTerm {
  Element element;
  std::vector<FormulaTerm> members;  ///< Empty for an element.
  std::optional<double> amount;
  bool balance = false;
  int column = 0;
};

struct FormulaSyntax {
  std::vector<FormulaTerm> terms;
  /// From an ending such as "(wt%)".
  std::optional<Basis> stated_basis;
  /// Numbers stand before their elements, as in Ti-6Al-4V.
  bool trade_name = false;
};

/// With `any_case`, each run of letters is one symbol. Refusals do not quote the formula.
FormulaSyntax read_formula_syntax(std::string_view text, bool any_case);

}  // namespace glassforge
