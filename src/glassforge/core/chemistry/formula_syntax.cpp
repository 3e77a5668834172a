#include "glassforge/core/chemistry/formula_syntax.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "glassforge/core/error.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge {
namespace {

constexpr std::size_t kLongestFormula = 2000;
constexpr int kDeepestBrackets = 16;

bool is_formula_digit(char c) { return c >= '0' && c <= '9'; }
bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }

/// A formula without its typesetting, and the column that each character had.
struct PlainFormula {
  std::string text;
  std::vector<int> columns;
};

struct Typeset {
  std::string_view written;
  std::string_view plain;
};

/// What LaTeX, web pages and word processors leave in a formula. Longer entries come first.
constexpr Typeset kTypesetting[] = {
    {"${}", ""},     {"$", ""},       {"_", ""},      {"\\mathrm", ""}, {"\\text", ""},
    {"\\rm", ""},    {"\\ce", ""},    {"\\,", " "},   {"<sub>", ""},    {"</sub>", ""},
    {"₀", "0"},      {"₁", "1"},      {"₂", "2"},     {"₃", "3"},       {"₄", "4"},
    {"₅", "5"},      {"₆", "6"},      {"₇", "7"},     {"₈", "8"},       {"₉", "9"},
    {"₍", "("},      {"₎", ")"},      {"（", "("},    {"）", ")"},      {"·", "."},
    {"․", "."},      {"–", "-"},      {"−", "-"},     {"‐", "-"},       {"\u00a0", " "},
    {"\u2009", " "}, {"\u202f", " "}, {"\u200b", ""}, {"\t", " "}};

PlainFormula strip_typesetting(std::string_view text) {
  PlainFormula plain;
  plain.columns.reserve(text.size());
  std::vector<bool> brace_is_latex;
  bool after_latex = false;
  int column = 1;
  while (!text.empty()) {
    Typeset piece{text.substr(0, 1), text.substr(0, 1)};
    if (!is_formula_digit(text[0]) && !is_capital(text[0]) && !is_small_letter(text[0])) {
      const auto* known =
          std::find_if(std::begin(kTypesetting), std::end(kTypesetting),
                       [&](const Typeset& t) { return text.starts_with(t.written); });
      if (known != std::end(kTypesetting)) piece = *known;
    }
    if (piece.written == "{") {
      brace_is_latex.push_back(after_latex);
      if (after_latex) piece.plain = "";
    } else if (piece.written == "}" && !brace_is_latex.empty()) {
      if (brace_is_latex.back()) piece.plain = "";
      brace_is_latex.pop_back();
    }
    after_latex = piece.written == "_" || piece.written[0] == '\\';
    plain.text += piece.plain;
    plain.columns.resize(plain.text.size(), column);
    for (const char byte : piece.written) column += (byte & 0xC0) != 0x80 ? 1 : 0;
    text.remove_prefix(piece.written.size());
  }
  return plain;
}

/// Removes an ending such as "at.%" or "(wt%)".
std::optional<Basis> take_stated_basis(std::string& text) {
  if (text.find('%') == std::string::npos) return {};
  const std::string lower = lowercase(text);
  const std::size_t last = lower.find_last_not_of(" .%)]");
  const std::string_view head = std::string_view(lower).substr(0, last + 1);
  const std::pair<std::string_view, Basis> names[] = {{"at", Basis::atomic},
                                                      {"mol", Basis::atomic},
                                                      {"wt", Basis::weight},
                                                      {"mass", Basis::weight}};
  for (const auto& [name, basis] : names) {
    if (!head.ends_with(name)) continue;
    text.resize(head.size() - name.size());
    text.resize(text.find_last_not_of(" ,([") + 1);
    return basis;
  }
  return {};
}

class FormulaReader {
 public:
  FormulaReader(std::string_view text, bool any_case)
      : plain_(strip_typesetting(text)), any_case_(any_case) {}

  FormulaSyntax read() {
    FormulaSyntax syntax;
    syntax.stated_basis = take_stated_basis(plain_.text);
    skip(" ");
    syntax.trade_name = is_trade_name();
    syntax.terms = syntax.trade_name ? read_trade_name() : read_terms(0);
    if (!at_end()) refuse("'{}' at column {} closes no bracket", peek(), column());
    if (syntax.terms.empty()) refuse("names no element; write it like Zr55Cu30Al10Ni5");
    const bool has_numbers = std::any_of(plain_.text.begin(), plain_.text.end(), is_formula_digit);
    if (!has_numbers && plain_.text.find_first_of("-,") != std::string::npos) {
      refuse("lists elements without amounts; give each its share, as in Cu50Zr50");
    }
    return syntax;
  }

 private:
  bool at_end() const { return at_ >= plain_.text.size(); }
  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < plain_.text.size() ? plain_.text[at_ + ahead] : '\0';
  }
  std::string_view rest() const { return std::string_view(plain_.text).substr(at_); }
  int column() const { return plain_.columns[std::min(at_, plain_.columns.size() - 1)]; }
  void skip(std::string_view characters) {
    while (!at_end() && characters.find(peek()) != std::string_view::npos) ++at_;
  }
  bool at_number() const {
    return is_formula_digit(peek()) || (peek() == '.' && is_formula_digit(peek(1)));
  }

  [[noreturn]] void refuse_rest() const {
    if (at_end()) refuse("ends where an element is expected");
    refuse("cannot read {} at column {}; write it like Zr55Cu30Al10Ni5", excerpt(rest()), column());
  }

  bool is_trade_name() const {
    const std::size_t after_base = rest().find_first_of("0123456789.-([{");
    if (after_base == std::string_view::npos) return false;
    if (after_base == 0) return at_number();
    return peek(after_base) == '-' && is_formula_digit(peek(after_base + 1));
  }

  std::vector<FormulaTerm> read_trade_name() {
    std::vector<FormulaTerm> terms;
    for (; !at_end(); skip(" -")) {
      FormulaTerm term{.column = column()};
      term.amount = read_amount();
      skip(" %");
      if (!term.amount && !terms.empty())
        refuse("the element at column {} has no amount", column());
      term.balance = !term.amount;
      term.element = read_element();
      terms.push_back(term);
    }
    return terms;
  }

  std::vector<FormulaTerm> read_terms(int depth) {
    std::vector<FormulaTerm> terms;
    terms.reserve(8);
    for (skip(" "); !at_end() && peek() != ')' && peek() != ']' && peek() != '}'; skip(" ,;")) {
      if (peek() == '-' && !terms.empty()) ++at_;
      skip(" ");
      FormulaTerm term{.column = column()};
      if (peek() == '(' || peek() == '[' || peek() == '{') {
        term.members = read_group(depth + 1);
      } else {
        term.element = read_element();
      }
      skip(" :=");
      term.balance = read_balance();
      if (!term.balance) term.amount = read_amount();
      terms.push_back(std::move(term));
    }
    return terms;
  }

  std::vector<FormulaTerm> read_group(int depth) {
    const char opening = peek();
    const int opened_at = column();
    if (depth > kDeepestBrackets) refuse("nests more than {} brackets", kDeepestBrackets);
    ++at_;
    std::vector<FormulaTerm> members = read_terms(depth);
    if (at_end()) refuse("'{}' at column {} is never closed", opening, opened_at);
    if (peek() != (opening == '(' ? ')' : opening + 2)) {
      refuse("'{}' at column {} does not close '{}' at column {}", peek(), column(), opening,
             opened_at);
    }
    if (members.empty()) refuse("the brackets at column {} are empty", opened_at);
    ++at_;
    return members;
  }

  Element read_element() {
    std::size_t length = any_case_ || !is_capital(peek()) ? 0 : 1;
    while (is_small_letter(peek(length)) || (any_case_ && is_capital(peek(length)))) {
      if (length > 0 && rest().substr(length).starts_with("bal")) break;
      ++length;
    }
    if (length == 0) refuse_rest();
    const std::string_view symbol = rest().substr(0, length);
    const auto element = any_case_ ? parse_element(symbol) : find_element(symbol);
    if (!element) {
      refuse("{} at column {} is not an element; {}", excerpt(symbol), column(),
             symbol == "Mm" ? "write out the metals of the mischmetal" : "check its symbol");
    }
    at_ += length;
    return *element;
  }

  bool read_balance() {
    if (at_number()) return false;
    const std::string word = lowercase(rest().substr(0, 9));
    for (const std::string_view form : {"(balance)", "(bal.)", "(bal)", "balance", "bal.", "bal"}) {
      // BAl is boron and aluminium.
      if (!word.starts_with(form) || (peek() == 'B' && peek(1) == 'A' && peek(2) == 'l')) continue;
      at_ += form.size();
      return true;
    }
    return false;
  }

  std::optional<double> read_amount() {
    if (peek() == '-' && is_formula_digit(peek(1))) {
      refuse("the amount at column {} is negative", column());
    }
    if (!at_number()) return {};
    const int start = column();
    double amount = read_number();
    if (peek() == '/') {
      ++at_;
      if (!at_number()) refuse("the fraction at column {} has no denominator", start);
      amount /= read_number();
    }
    if (!std::isfinite(amount) || amount > 1e12 || (amount != 0 && amount < 1e-12)) {
      refuse("the amount at column {} is not a number from 1e-12 to 1e12", start);
    }
    skip("%");
    return amount;
  }

  double read_number() {
    std::size_t length = 0;
    while (is_formula_digit(peek(length))) ++length;
    if (peek(length) == ',' && is_formula_digit(peek(length + 1))) plain_.text[at_ + length] = '.';
    double number = 0;
    const char* first = rest().data();
    const auto [last, status] = std::from_chars(first, first + rest().size(), number);
    at_ += last - first;
    return status == std::errc() ? number : HUGE_VAL;
  }

  PlainFormula plain_;
  bool any_case_;
  std::size_t at_ = 0;
};

}  // namespace

FormulaSyntax read_formula_syntax(std::string_view text, bool any_case) {
  if (text.size() > kLongestFormula) refuse("is longer than {} characters", kLongestFormula);
  return FormulaReader(text, any_case).read();
}

}  // namespace glassforge
