// Gives the numbers of a formula their meaning, and refuses totals that look like typos.

#include <algorithm>
#include <cmath>

#include "glassforge/core/chemistry/formula_syntax.hpp"
#include "glassforge/core/error.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge {
namespace {

using FormulaTerms = std::vector<FormulaTerm>;

/// Cu10Zr7 is a compound; Fe8B20 has lost a zero.
constexpr double kFewAtoms = 20;

/// The numbers at one level of brackets.
struct LevelTotals {
  double total = 0;
  int without_amount = 0;
  bool whole = true;
  bool equal = true;

  /// Equal shares such as Co33Cr33Ni33 may be rounded more coarsely, as no error can hide in them.
  bool near(double expected) const {
    return std::abs(total / expected - 1) <= (equal ? 0.0201 : 0.00501);
  }
  bool are_shares() const { return near(100) || near(1); }
  /// CuZr2, or a high-entropy alloy such as Al0.5CoCrFeNi.
  bool are_atoms() const { return total <= kFewAtoms && (whole || without_amount >= 3); }
};

LevelTotals level_totals(const FormulaTerms& terms);

/// Brackets without a number only gather their members.
double amount_of_term(const FormulaTerm& term) {
  if (term.amount) return *term.amount;
  return term.members.empty() ? 1 : level_totals(term.members).total;
}

LevelTotals level_totals(const FormulaTerms& terms) {
  LevelTotals level;
  double previous = -1;
  for (const FormulaTerm& term : terms) {
    if (term.balance) continue;
    const double amount = amount_of_term(term);
    level.total += amount;
    level.without_amount += term.amount ? 0 : 1;
    level.whole = level.whole && amount == std::floor(amount);
    level.equal = level.equal && (previous < 0 || amount == previous);
    previous = amount;
  }
  level.equal = level.equal && terms.size() > 2;
  return level;
}

void resolve_balance(FormulaTerms& terms) {
  const auto is_balance = [](const FormulaTerm& term) { return term.balance; };
  const auto balance = std::find_if(terms.begin(), terms.end(), is_balance);
  if (balance == terms.end()) return;
  if (std::any_of(balance + 1, terms.end(), is_balance)) refuse("has more than one balance");
  for (const FormulaTerm& term : terms) {
    if (!term.balance && !term.amount) refuse("the part at column {} has no amount", term.column);
  }
  const double others = level_totals(terms).total;
  if (others >= 100) refuse("leaves nothing for the balance: the rest totals {:g}", others);
  balance->amount = 100 - others;
  balance->balance = false;
}

void check_group(const FormulaTerm& group, const LevelTotals& outside) {
  if (!group.amount || group.members.size() == 1) return;
  const LevelTotals inside = level_totals(group.members);
  if (inside.without_amount == static_cast<int>(group.members.size())) {
    refuse(
        "the group at column {} gives no ratios; write them as in (Zr0.9Nb0.1), or pass "
        "--basis ratio for chemical brackets",
        group.column);
  }
  if (inside.are_shares() || inside.near(*group.amount)) return;
  if (!inside.are_atoms()) {
    refuse("the group at column {} totals {:g}, not 1 or 100; correct it, or pass --basis ratio",
           group.column, inside.total);
  }
  if (!outside.are_shares()) {
    refuse("the brackets at column {} look chemical; pass --basis ratio to read them so",
           group.column);
  }
}

/// Shares `amount` among the terms. A group is normalised before its multiplier applies.
void add_shares(const FormulaTerms& terms, double amount, std::vector<Component>& amounts) {
  const LevelTotals level = level_totals(terms);
  if (level.total == 0) return;
  for (const FormulaTerm& term : terms) {
    const double share = amount * amount_of_term(term) / level.total;
    if (term.members.empty()) {
      amounts.push_back({term.element, share});
    } else {
      check_group(term, level);
      add_shares(term.members, share, amounts);
    }
  }
}

/// Brackets multiply, as in chemistry; but (Cu50Zr50)92Al8 can only mean percent.
void add_atoms(const FormulaTerms& terms, double times, std::vector<Component>& amounts) {
  for (const FormulaTerm& term : terms) {
    const double count = times * term.amount.value_or(1);
    if (term.members.empty()) {
      amounts.push_back({term.element, count});
      continue;
    }
    const bool percent = level_totals(term.members).near(100) && level_totals(terms).near(100);
    add_atoms(term.members, percent && term.amount ? count / 100 : count, amounts);
  }
}

void refuse_inner_balance(const FormulaTerms& terms) {
  for (const FormulaTerm& term : terms) {
    if (term.balance) refuse("the balance at column {} must stand outside brackets", term.column);
    refuse_inner_balance(term.members);
  }
}

/// Ti6Al4V and Ti6Al7Nb are trade names without their hyphens; Ti2AlC and Ti4Ni2O are compounds.
bool looks_like_titanium_grade(const FormulaTerms& terms) {
  const auto is = [&](std::size_t i, std::string_view symbol) {
    return terms[i].members.empty() && terms[i].element.symbol() == symbol;
  };
  const LevelTotals level = level_totals(terms);
  return terms.size() > 2 && is(0, "Ti") && is(1, "Al") && terms[0].amount >= 3 &&
         level.without_amount == 1 && !terms.back().amount && level.are_atoms() &&
         !is(terms.size() - 1, "C") && !is(terms.size() - 1, "N");
}

Composition composition_of(FormulaSyntax syntax, Basis basis) {
  if (syntax.trade_name && !syntax.stated_basis && basis != Basis::weight) {
    refuse("a name like Ti-6Al-4V is usually in wt%; pass --basis wt, or end it with wt% or at%");
  }
  basis = syntax.stated_basis.value_or(basis);
  resolve_balance(syntax.terms);
  refuse_inner_balance(syntax.terms);
  std::vector<Component> amounts;
  amounts.reserve(8);
  if (basis == Basis::ratio) {
    add_atoms(syntax.terms, 1, amounts);
    return Composition(amounts);
  }
  if (looks_like_titanium_grade(syntax.terms)) {
    refuse("write a grade with hyphens, as in 'Ti-6Al-4V wt%', or pass --basis ratio for atoms");
  }
  add_shares(syntax.terms, 1, amounts);
  const LevelTotals level = level_totals(syntax.terms);
  if (basis == Basis::weight) {
    if (!level.are_shares()) refuse("totals {:g} wt%, not 100; correct it", level.total);
    return Composition::from_masses(amounts);
  }
  if (!level.are_shares() && !level.are_atoms()) {
    refuse("totals {:g}, not 100; correct it, or pass --basis ratio if it counts atoms",
           level.total);
  }
  return Composition(amounts);
}

/// cu50zr50 and CO80B20 have one reading that totals 100. CO and cuzr have several, or none.
std::optional<Composition> read_in_any_case(std::string_view text, Basis basis) {
  try {
    FormulaSyntax syntax = read_formula_syntax(text, true);
    if (level_totals(syntax.terms).without_amount > 0) return {};
    return composition_of(std::move(syntax), basis);
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

Composition parse_formula(std::string_view text, Basis basis) {
  text = trim(text);
  try {
    return composition_of(read_formula_syntax(text, false), basis);
  } catch (const InputError& error) {
    if (auto recased = read_in_any_case(text, basis)) return *std::move(recased);
    refuse("formula {}: {}", excerpt(text), error.what());
  }
}

}  // namespace glassforge
