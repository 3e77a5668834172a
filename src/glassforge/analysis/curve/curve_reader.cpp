#include "glassforge/analysis/curve/curve_reader.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "glassforge/analysis/curve/column_choice.hpp"
#include "glassforge/analysis/curve/lammps_log.hpp"
#include "glassforge/analysis/curve/signal.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::analysis {
namespace {

constexpr double kLargestLikelyStrain = 2;
constexpr double kLowestLikelyModulus_GPa = 3;
/// Above diamond's.
constexpr double kHighestModulus_GPa = 2000;
constexpr double kHighestStress_GPa = 200;

void multiply_all(std::vector<double>& values, double factor) {
  for (double& value : values) value *= factor;
}

class CurveReader {
 public:
  CurveReader(const Sheet& sheet, const CurveFormat& format, PressureColumns pressures)
      : sheet_(sheet),
        format_(format),
        columns_(sheet, std::move(pressures)),
        stated_(stated_specimen_size(sheet)) {}

  CurveFile read() && {
    using enum ColumnRole;
    file_.curve.name = sheet_.name();
    const auto stress_column = choose("stress", format_.stress_column, {stress, force});
    const auto strain_column =
        choose("strain", format_.strain_column, {strain, elongation, travel, box_length});
    if (!stress_column && format_.stress_unit.empty() && !sheet_.has_header())
      need("--stress-unit, such as GPa");
    if (stress_column) read_stress(*stress_column);
    if (strain_column) read_strain(*strain_column);
    if (!needs_.empty()) {
      refuse("{}: pass {}. {}", sheet_.name(), join(needs_, "; and "),
             sheet_.has_header()
                 ? "Its columns are " + sheet_.list_columns()
                 : fmt::format("It has no header, so its columns go by the numbers 1 to {}",
                               sheet_.columns()));
    }
    if (!stress_column || !strain_column || *stress_column == *strain_column)
      refuse("{}: --strain and --stress name the same column", sheet_.name());
    orient_stress(*stress_column);
    remove_compliance();
    read_sides(*stress_column, *strain_column);
    file_.notes = sheet_.notes();
    file_.notes.push_back(fmt::format("{}: {}", sheet_.name(), join(taken_, "; ")));
    return std::move(file_);
  }

 private:
  std::string title(std::size_t column) const {
    return sheet_.has_header() ? excerpt(sheet_.heading(column).text)
                               : fmt::format("column {}", column + 1);
  }

  void need(std::string flag) {
    if (std::find(needs_.begin(), needs_.end(), flag) == needs_.end())
      needs_.push_back(std::move(flag));
  }

  std::optional<std::size_t> choose(std::string_view flag, const std::string& given,
                                    std::initializer_list<ColumnRole> roles) {
    if (!given.empty()) return sheet_.require(given);
    const std::vector<std::size_t> likeliest = columns_.likeliest(flag, roles);
    if (likeliest.size() == 1) return likeliest.front();
    need(likeliest.empty() ? fmt::format("--{} COLUMN", flag)
                           : fmt::format("--{} COLUMN, since {} and {} could both be meant", flag,
                                         title(likeliest[0]), title(likeliest[1])));
    return {};
  }

  std::optional<Unit> unit_of(std::size_t column, std::string_view flag, const std::string& given,
                              Quantity first, Quantity second) const {
    const auto fits = [&](const std::optional<Unit>& unit) {
      return unit && (unit->quantity == first || unit->quantity == second);
    };
    const auto stated = find_unit(sheet_.heading(column).unit);
    const auto unit = given.empty() ? stated : find_unit(given);
    if (!given.empty() && !fits(unit))
      refuse("--{}-unit {}: choose from {}, {}", flag, given, list_units(first),
             list_units(second));
    if (unit && !fits(unit)) {
      refuse("{}: {} is in {}, which is no unit for --{}; choose another column or pass --{}-unit",
             sheet_.name(), title(column), unit->symbol, flag, flag);
    }
    if (!given.empty() && fits(stated) && stated->symbol != unit->symbol) {
      refuse("{}: {} is in {}, but --{}-unit says {}; leave the option out or correct the file",
             sheet_.name(), title(column), stated->symbol, flag, given);
    }
    return unit;
  }

  double specimen_size(std::optional<double> given, std::optional<double> stated,
                       std::string flag) {
    if (!given && !stated) need(std::move(flag));
    return given.value_or(stated.value_or(kMissing));
  }
  double area_mm2() {
    return specimen_size(format_.area_mm2, stated_.area_mm2,
                         "the specimen's section with --area-mm2 or --diameter-mm");
  }
  double length_mm() {
    return specimen_size(format_.length_mm, stated_.length_mm, "its gauge length with --length-mm");
  }

  void read_stress(std::size_t column) {
    std::vector<double>& stress = file_.curve.stress_GPa = sheet_.numbers(column);
    const auto unit =
        unit_of(column, "stress", format_.stress_unit, Quantity::stress, Quantity::force);
    const PressureColumn* pressure = columns_.pressure_in(column);
    if (pressure != nullptr && pressure->to_GPa) {
      multiply_all(stress, *pressure->to_GPa);
      const std::string factor = fmt::format("{:g} times ", *pressure->to_GPa);
      taken_.push_back(fmt::format("stress in GPa is {}{}, by the log's units",
                                   factor == "1 times " ? "" : factor, title(column)));
    } else if (!unit) {
      const bool force = columns_.meaning(column).role == ColumnRole::force;
      need(fmt::format("--stress-unit for {} ({})", title(column),
                       force ? "N, kN, ..." : "GPa, MPa, bar, ..."));
      if (force) area_mm2();
    } else if (unit->quantity == Quantity::force) {
      multiply_all(stress, unit->scale / area_mm2() * unit_named("MPa").scale);
      taken_.push_back(
          fmt::format("stress is {} in {} over {:g} mm2", title(column), unit->symbol, area_mm2()));
    } else {
      multiply_all(stress, unit->scale);
      taken_.push_back(fmt::format("stress is {} in {}", title(column), unit->symbol));
    }
  }

  void read_strain(std::size_t column) {
    std::vector<double>& strain = file_.curve.strain = sheet_.numbers(column);
    const ColumnRole role = columns_.meaning(column).role;
    file_.curve.includes_machine = columns_.includes_machine(column);
    if (role == ColumnRole::box_length) {
      strain = relative_to_first(std::move(strain));
      taken_.push_back(
          fmt::format("strain is the change of {} from its first value", title(column)));
      return;
    }
    const auto unit =
        unit_of(column, "strain", format_.strain_unit, Quantity::ratio, Quantity::length);
    if (unit && unit->quantity == Quantity::length) {
      multiply_all(strain, unit->scale / length_mm());
      taken_.push_back(
          fmt::format("strain is {} in {} over {:g} mm", title(column), unit->symbol, length_mm()));
    } else if (!unit && (role == ColumnRole::elongation || role == ColumnRole::travel)) {
      need(fmt::format("--strain-unit for {} (mm, um, %, ...)", title(column)));
    } else if (!unit && span_of_known(strain) > kLargestLikelyStrain) {
      need(fmt::format("--strain-unit % or fraction, since {} spans {:g}", title(column),
                       span_of_known(strain)));
    } else {
      file_.strain_unit_assumed = !unit;
      multiply_all(strain, unit ? unit->scale : 1);
      taken_.push_back(fmt::format(
          "strain is {} {}", title(column),
          unit && unit->scale != 1 ? fmt::format("in {}", unit->symbol) : "as a fraction"));
    }
    if (columns_.meaning(column).second_choice)
      taken_.emplace_back(
          "it is used as it stands, though the definitions assume engineering strain");
  }

  bool stress_opposes_strain() const {
    const std::vector<double> strain = learn::known_values(file_.curve.strain);
    return !strain.empty() && (learn::mean(strain) - strain.front()) *
                                      learn::mean(learn::known_values(file_.curve.stress_GPa)) <
                                  0;
  }

  void orient_stress(std::size_t column) {
    if ((!columns_.meaning(column).simulated && sheet_.has_header()) || !stress_opposes_strain())
      return;
    multiply_all(file_.curve.stress_GPa, -1);
    taken_.push_back(
        fmt::format("{} falls as the strain grows, so it is a pressure and its sign was turned",
                    title(column)));
  }

  void remove_compliance() {
    if (!format_.compliance_mm_per_kN) return;
    Curve& curve = file_.curve;
    const double compliance = *format_.compliance_mm_per_kN;
    // 1 GPa on 1 mm2 is 1 kN.
    const double strain_per_GPa = compliance == 0 ? 0
                                                  : compliance * area_mm2() / length_mm() *
                                                        (stress_opposes_strain() ? -1 : 1);
    if (!needs_.empty())
      refuse("{}: with --compliance, pass {}", sheet_.name(), join(needs_, "; and "));
    for (std::size_t row = 0; row < curve.strain.size(); ++row)
      curve.strain[row] -= strain_per_GPa * curve.stress_GPa[row];
    curve.includes_machine = false;
    taken_.push_back(fmt::format("the machine's give of {:g} mm/kN was taken off", compliance));
  }

  void read_sides(std::size_t stress_column, std::size_t strain_column) {
    Curve& curve = file_.curve;
    std::vector<std::size_t> columns;
    for (const std::string& name : format_.lateral_columns) columns.push_back(sheet_.require(name));
    if (columns.empty()) columns = columns_.lateral(stress_column, strain_column, curve.strain);
    std::vector<std::string> titles;
    for (const std::size_t column : columns) {
      std::vector<double> side = sheet_.numbers(column);
      const auto unit = find_unit(sheet_.heading(column).unit);
      const auto axial_unit = find_unit(format_.strain_unit);
      if (unit && unit->quantity == Quantity::ratio) {
        multiply_all(side, unit->scale);
      } else if (side.front() > 2 * span_of_known(side)) {
        side = relative_to_first(std::move(side));
      } else if (axial_unit && axial_unit->quantity == Quantity::ratio) {
        multiply_all(side, axial_unit->scale);
      }
      if (!format_.lateral_columns.empty() &&
          span_of_known(side) > 2 * span_of_known(curve.strain)) {
        refuse(
            "{}: --lateral {} changes far more than the strain; give the sides' strains or "
            "lengths, not their stresses",
            sheet_.name(), title(column));
      }
      const bool unchanged = span_of_known(side) == 0;
      // In a laboratory, that is a channel with no sensor.
      if (unchanged && !columns_.meaning(column).simulated &&
          !columns_.meaning(stress_column).simulated && columns.size() == 1)
        return;
      curve.sides_held |= unchanged;
      curve.lateral_strain.resize(side.size());
      for (std::size_t row = 0; row < side.size(); ++row)
        curve.lateral_strain[row] += side[row] / columns.size();
      titles.push_back(title(column));
    }
    if (!titles.empty())
      taken_.push_back(fmt::format("lateral strain is from {}", join(titles, " and ")));
    const PressureColumn* pressure = columns_.pressure_in(stress_column);
    curve.sides_held |=
        columns_.sides_carry_stress(stress_column) || (pressure != nullptr && pressure->sides_held);
  }

  const Sheet& sheet_;
  const CurveFormat& format_;
  ColumnChoice columns_;
  SpecimenSize stated_;
  std::vector<std::string> needs_;
  std::vector<std::string> taken_;
  CurveFile file_;
};

bool holds_atoms(std::string_view text) {
  const std::string_view start = text.substr(0, 2000);
  return start.starts_with("ITEM: ") || start.find(" xlo xhi") != std::string_view::npos ||
         start.find("Lattice=\"") != std::string_view::npos;
}

std::vector<CurveFile> read_log_curves(std::string_view text, const std::string& name,
                                       std::optional<std::size_t> number,
                                       const CurveFormat& format) {
  std::vector<CurveFile> files;
  for (LammpsPull& pull : read_lammps_pulls(text, name, number)) {
    files.push_back(CurveReader(pull.sheet, format, std::move(pull.pressures)).read());
    if (!pull.note.empty()) files.back().notes.push_back(pull.note);
  }
  return files;
}

}  // namespace

CurveFile read_curve(const Sheet& sheet, const CurveFormat& format) {
  return CurveReader(sheet, format, {}).read();
}

std::vector<CurveFile> read_curves(const Path& path, const CurveFormat& format) {
  const std::string name = path.string();
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) {
    const std::size_t mark = name.rfind('#');
    const std::string file = name.substr(0, mark);
    const auto number = file == name || lowercase(file).ends_with(".xlsx")
                            ? std::nullopt
                            : parse_integer(name.substr(mark + 1));
    if (number) return read_log_curves(read_file(file), file, *number, format);
    return {read_curve(Sheet::read(path), format)};
  }
  std::string bytes = read_file(path);
  if (is_lammps_log(bytes)) return read_log_curves(bytes, name, {}, format);
  if (holds_atoms(bytes)) {
    refuse(
        "{}: holds atoms, which `structure` measures; give `curve` the run's log, or a table of "
        "its strain and stress",
        name);
  }
  const Sheet sheet = Sheet::parse(std::exchange(bytes, {}), name);
  return {read_curve(sheet, format)};
}

void check_units(const CurveFile& file, const CurveResult& result) {
  const double slope = result.drawing.slope_GPa;
  if (slope > kHighestModulus_GPa || result.uts_GPa.value > kHighestStress_GPa) {
    refuse(
        "{}: a slope of {:.4g} GPa is more than any material has; check --stress-unit, "
        "--strain-unit and the specimen's size",
        file.curve.name, slope);
  }
  if (file.strain_unit_assumed && slope < kLowestLikelyModulus_GPa) {
    refuse(
        "{}: the strain has no unit, and as a fraction it gives a slope of only {:.3g} GPa; pass "
        "--strain-unit % or --strain-unit fraction",
        file.curve.name, slope);
  }
}

}  // namespace glassforge::analysis
