#include "glassforge/analysis/curve/column_choice.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "glassforge/analysis/curve/signal.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::analysis {
namespace {

template <typename Test>
void prefer(std::vector<std::size_t>& columns, Test test) {
  if (std::any_of(columns.begin(), columns.end(), test)) std::erase_if(columns, std::not_fn(test));
}

double size_of_mean(std::vector<double> values) {
  return std::abs(learn::mean(learn::known_values(std::move(values))));
}

}  // namespace

ColumnChoice::ColumnChoice(const Sheet& sheet, PressureColumns pressures)
    : sheet_(sheet), pressures_(std::move(pressures)) {
  for (std::size_t column = 0; column < sheet.columns(); ++column) {
    ColumnMeaning meaning = column_meaning(sheet.heading(column));
    if (const PressureColumn* pressure = pressure_in(column)) {
      meaning = {.role = ColumnRole::stress,
                 .axis = pressure->axis,
                 .second_choice = sheet.heading(column).text.starts_with("v_"),
                 .simulated = true};
    }
    meanings_.push_back(meaning);
  }
}

const PressureColumn* ColumnChoice::pressure_in(std::size_t column) const {
  const auto found = pressures_.find(lowercase(sheet_.heading(column).text));
  return found == pressures_.end() ? nullptr : &found->second;
}

std::vector<std::size_t> ColumnChoice::columns_of(ColumnRole role) const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < meanings_.size(); ++column) {
    if (meanings_[column].role == role && sheet_.is_numeric(column)) columns.push_back(column);
  }
  return columns;
}

double ColumnChoice::activity(std::size_t column) const {
  const std::vector<double> values = sheet_.numbers(column);
  const bool is_length = meanings_[column].role == ColumnRole::box_length;
  return size_of_mean(is_length ? relative_to_first(values) : values);
}

std::vector<std::size_t> ColumnChoice::likeliest(std::string_view name,
                                                 std::initializer_list<ColumnRole> roles) const {
  for (const ColumnRole role : roles) {
    std::vector<std::size_t> columns = columns_of(role);
    if (columns.empty()) continue;
    prefer(columns,
           [&](std::size_t column) { return name_key(sheet_.heading(column).name) == name; });
    prefer(columns, [&](std::size_t column) { return !meanings_[column].second_choice; });
    prefer(columns, [&](std::size_t column) { return !includes_machine(column); });
    if (std::any_of(columns.begin(), columns.end(),
                    [&](std::size_t column) { return meanings_[column].axis == 0; }))
      return columns;
    return {*std::max_element(columns.begin(), columns.end(), [&](std::size_t a, std::size_t b) {
      return activity(a) < activity(b);
    })};
  }
  return {};
}

std::vector<std::size_t> ColumnChoice::lateral(std::size_t stress_column, std::size_t strain_column,
                                               const std::vector<double>& strain) const {
  std::vector<std::size_t> columns = columns_of(ColumnRole::lateral_strain);
  const char axis = meanings_[stress_column].axis != 0 ? meanings_[stress_column].axis
                                                       : meanings_[strain_column].axis;
  for (const ColumnRole role : {ColumnRole::strain, ColumnRole::box_length}) {
    if (!columns.empty()) break;
    columns = columns_of(role);
    // Without a named axis, the pulled length is the one that follows the strain.
    std::erase_if(columns, [&](std::size_t column) {
      const bool pulled = axis != 0 ? meanings_[column].axis == axis
                                    : activity(column) > 0.8 * size_of_mean(strain);
      return meanings_[column].axis == 0 || column == strain_column || pulled;
    });
  }
  return columns;
}

// A strain that only rescales the crosshead's travel includes the machine. A second travel that is
// clearly shorter than the crosshead's comes from an extensometer.
bool ColumnChoice::includes_machine(std::size_t column) const {
  const ColumnMeaning& meaning = meanings_[column];
  if (meaning.role != ColumnRole::strain && meaning.role != ColumnRole::travel)
    return meaning.from_crosshead;
  for (const std::size_t travel : columns_of(ColumnRole::travel)) {
    if (travel == column) continue;
    const std::vector<double> own = sheet_.numbers(column);
    const std::vector<double> other = sheet_.numbers(travel);
    const bool in_step = std::abs(learn::pearson(own, other)) > 1 - 1e-7;
    if (in_step) return true;
    const std::string other_key = name_key(sheet_.heading(travel).name);
    const bool beside_crosshead = other_key.find("crosshead") != std::string::npos ||
                                  other_key.find("traverse") != std::string::npos;
    if (meaning.role == ColumnRole::travel && beside_crosshead &&
        span_of_known(own) < 0.9 * span_of_known(other))
      return false;
  }
  return meaning.from_crosshead;
}

bool ColumnChoice::sides_carry_stress(std::size_t stress_column) const {
  const char axis = meanings_[stress_column].axis;
  const std::vector<std::size_t> columns = columns_of(ColumnRole::stress);
  return axis != 0 && std::any_of(columns.begin(), columns.end(), [&](std::size_t column) {
           const bool same_kind =
               sheet_.heading(column).text.front() == sheet_.heading(stress_column).text.front();
           const bool side = meanings_[column].axis != 0 && meanings_[column].axis != axis;
           return side && same_kind && activity(column) > 0.2 * activity(stress_column);
         });
}

}  // namespace glassforge::analysis
