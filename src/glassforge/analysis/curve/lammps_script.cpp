#include "glassforge/analysis/curve/lammps_script.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/core/text.hpp"
#include "glassforge/core/units.hpp"

namespace glassforge::analysis {
namespace {

std::string axes_of_fix(std::span<const std::string_view> words) {
  std::string axes;
  for (std::size_t at = 4; at < words.size(); ++at) {
    const std::string_view word = words[at];
    if (word == "iso" || word == "aniso" || word == "tri") axes += "xyz";
    if ((word == "x" || word == "y" || word == "z") && words[at - 1] != "remap") axes += word;
  }
  return axes;
}

// Only products such as -pxx/10000 and (-1.0e-4*pzz).
std::optional<ScaledPressure> parse_scaled_pressure(std::string formula) {
  if (formula.find("/(") != std::string::npos) return {};
  std::erase_if(formula, [](char c) {
    return std::string_view("\"'() \t").find(c) != std::string_view::npos;
  });
  ScaledPressure scaled;
  for (std::size_t at = 0; at < formula.size();) {
    const std::size_t end = std::min(formula.find_first_of("*/", at), formula.size());
    const bool divides = at > 0 && formula[at - 1] == '/';
    std::string_view term = std::string_view(formula).substr(at, end - at);
    if (term.starts_with('-')) {
      scaled.factor = -scaled.factor;
      term.remove_prefix(1);
    }
    if ((term == "pxx" || term == "pyy" || term == "pzz") && scaled.axis == 0 && !divides) {
      scaled.axis = term[1];
    } else if (const auto number = parse_number(term); number && *number != 0) {
      scaled.factor *= divides ? 1 / *number : *number;
    } else {
      return {};
    }
    at = end + 1;
  }
  if (scaled.axis == 0) return {};
  return scaled;
}

// Any other multiple is the user's own correction, as for the vacuum around a wire.
bool is_change_of_unit(double to_GPa) {
  const double decades = std::log10(std::abs(to_GPa));
  return std::abs(decades - 3 * std::round(decades / 3)) < 0.01 || std::abs(decades + 4) < 0.01;
}

}  // namespace

void LammpsScript::take(std::span<const std::string_view> words) {
  const std::string_view command = words[0];
  // Variables outlast a `clear`.
  if (command == "clear") {
    ++sample_;
    fixes_.clear();
    open_axes_.clear();
    flat_ = false;
  }
  // The screen echoes no commands, but says "Unit style : metal".
  if ((command == "units" && words.size() == 2) ||
      (command == "Unit" && words.size() > 2 && words[1].starts_with("style")))
    unit_style_ = words.back();
  if (command == "unfix" && words.size() == 2) fixes_.erase(words[1]);
  // A restart file brings boundaries that the log does not show.
  if (command == "read_restart") open_axes_ = "xyz";
  if (command == "dimension" && words.back() == "2") flat_ = true;
  if (command == "boundary" || command == "change_box") take_boundary(words);
  if (words.size() < 4) return;
  if (command == "fix") fixes_[words[1]] = {words[3], axes_of_fix(words)};
  if (command == "variable" && words[2] == "equal") {
    const std::string title = "v_" + lowercase(words[1]);
    scaled_.erase(title);
    const auto scaled =
        parse_scaled_pressure({words[3].data(), words.back().data() + words.back().size()});
    if (scaled) scaled_[title] = *scaled;
  }
}

void LammpsScript::take_boundary(std::span<const std::string_view> words) {
  const auto boundary = std::find(words.begin(), words.end(), "boundary");
  if (words.end() - boundary <= 3) return;
  open_axes_.clear();
  for (int axis = 0; axis < 3; ++axis) {
    if (boundary[axis + 1] != "p") open_axes_ += "xyz"[axis];
  }
}

std::optional<std::string> LammpsScript::axes_under(
    std::initializer_list<std::string_view> styles) const {
  std::optional<std::string> axes;
  for (const auto& [id, fix] : fixes_) {
    for (const std::string_view style : styles) {
      if (fix.style.find(style) != std::string_view::npos) axes = axes.value_or("") + fix.axes;
    }
  }
  return axes;
}

std::string LammpsScript::held_axes() const {
  const auto barostat = axes_under({"npt", "nph", "press/", "deform/pressure"});
  if (!deformed_axes() || (!barostat && !axes_under({"nvt", "nve"}))) return "";
  const std::string free = barostat.value_or("") + open_axes_ + (flat_ ? "z" : "");
  std::string held = "xyz";
  std::erase_if(held, [&](char axis) { return free.find(axis) != std::string::npos; });
  return held;
}

PressureColumns LammpsScript::pressures() const {
  static const std::map<std::string, std::string, std::less<>> kPressureUnits = {
      {"metal", "bar"}, {"real", "atm"}, {"si", "Pa"}, {"electron", "Pa"}};
  const auto unit = kPressureUnits.find(unit_style_);
  const std::string held = held_axes();
  PressureColumns columns;
  for (const auto& [title, scaled] : scaled_) {
    PressureColumn& column = columns[title] = {.axis = scaled.axis};
    if (unit == kPressureUnits.end()) continue;
    const double to_GPa = -unit_named(unit->second).scale / scaled.factor;
    if (std::abs(scaled.factor) != 1 && !is_change_of_unit(to_GPa)) continue;
    column.to_GPa = to_GPa;
    column.sides_held = held.find_first_not_of(scaled.axis) != std::string::npos;
  }
  return columns;
}

}  // namespace glassforge::analysis
