#include "glassforge/analysis/curve/columns.hpp"
#include "glassforge/analysis/curve/curve_reader.hpp"
#include "glassforge/commands/analysis/curve_output.hpp"
#include "glassforge/commands/command.hpp"
#include "glassforge/commands/sheet_input.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {
namespace {

constexpr std::size_t kMostCurvesTogether = 12;

analysis::StrainRange strain_range_of(const Arguments& arguments, std::string_view name) {
  const auto ends = split(arguments.text(name), ':');
  const auto from = parse_number(ends.front());
  const auto to = parse_number(ends.back());
  if (ends.size() != 2 || !from || !to) {
    refuse("--{} {}: give two strains as FROM:TO, such as 0.005:0.015", name,
           excerpt(arguments.text(name)));
  }
  return {*from, *to};
}

analysis::CurveFormat curve_format_of(const Arguments& arguments) {
  const auto text = [&](std::string_view name) {
    return arguments.has(name) ? arguments.text(name) : "";
  };
  analysis::CurveFormat format{.strain_column = text("strain"),
                               .stress_column = text("stress"),
                               .lateral_columns = arguments.texts("lateral"),
                               .strain_unit = text("strain-unit"),
                               .stress_unit = text("stress-unit"),
                               .area_mm2 = arguments.optional_number("area-mm2"),
                               .length_mm = arguments.optional_number("length-mm"),
                               .compliance_mm_per_kN = arguments.optional_number("compliance")};
  if (arguments.has("diameter-mm")) {
    if (format.area_mm2) refuse("give --area-mm2 or --diameter-mm, not both");
    format.area_mm2 = analysis::round_section_mm2(arguments.number("diameter-mm"));
  }
  if (arguments.has("compliance") && arguments.has("known-modulus"))
    refuse("give --compliance or --known-modulus, not both");
  return format;
}

analysis::CurveOptions curve_options_of(const Arguments& arguments) {
  analysis::CurveOptions options{.offset = arguments.number("offset"),
                                 .flow_window = strain_range_of(arguments, "flow-window"),
                                 .toughness_strain = arguments.number("toughness-strain"),
                                 .known_modulus_GPa = arguments.optional_number("known-modulus"),
                                 .ends_at_fracture = arguments.given("ends-at-fracture")};
  if (arguments.has("fit-window")) options.fit_window = strain_range_of(arguments, "fit-window");
  return options;
}

struct MeasuredCurve {
  std::string name;
  std::vector<std::string> reading_notes;
  analysis::CurveResult result;
};

std::vector<MeasuredCurve> measure_curves(const Value& value, const analysis::CurveFormat& format,
                                          const analysis::CurveOptions& options) {
  const std::vector<analysis::CurveFile> files =
      value.table ? std::vector{analysis::read_curve(read_sheet(value), format)}
                  : analysis::read_curves(value.text, format);
  std::vector<MeasuredCurve> curves;
  for (const analysis::CurveFile& file : files) {
    analysis::CurveResult result = analysis::analyse_curve(file.curve, options);
    analysis::check_units(file, result);
    // A loop's last pull may only just have begun, and must not cost the others.
    if (result.drawing.strain.empty() && files.size() == 1)
      refuse("{}: {}", file.curve.name, result.notes.front());
    curves.push_back({file.curve.name, file.notes, std::move(result)});
  }
  return curves;
}

Result run_curve(const Arguments& arguments, const Context& context) {
  const analysis::CurveFormat format = curve_format_of(arguments);
  const analysis::CurveOptions options = curve_options_of(arguments);
  const std::vector<Value>& files = arguments.values("files");
  std::vector<std::vector<MeasuredCurve>> of_file(files.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(files.size(), context.threads, [&](std::size_t index) {
    of_file[index] = measure_curves(files[index], format, options);
    context.monitor->progress("curves", static_cast<double>(++done) / files.size());
  });
  Result result;
  report::Chart together{.title = "All curves", .x_title = "Strain", .y_title = "Stress (GPa)"};
  for (const std::vector<MeasuredCurve>& curves : of_file) {
    for (const auto& [name, notes, curve] : curves) {
      result.notes.insert(result.notes.end(), notes.begin(), notes.end());
      add_curve(result, name, curve, arguments.wants_report());
      if (!arguments.wants_report()) continue;
      together.series.push_back(result.charts.back().series.front());
      together.series.back().name = name;
    }
  }
  if (together.series.size() > 1 && together.series.size() <= kMostCurvesTogether)
    result.charts.insert(result.charts.begin(), std::move(together));
  return result;
}

}  // namespace

Command curve_command() {
  using enum Option::Kind;
  using enum Option::Count;
  return {
      .name = "curve",
      .summary = "Modulus, strengths and toughness from stress-strain curves",
      .example = "glassforge curve tensile_test.csv --area-mm2 3.14 --length-mm 10",
      .options =
          {
              {.name = "files",
               .kind = table,
               .help = "Curves: curve.csv, LAMMPS output or a test machine's export",
               .count = repeated,
               .positional = true,
               .required = true},
              {.name = "strain",
               .help = "Column of strain, elongation or travel, by name or by number from 1"},
              {.name = "stress", .help = "Column of stress or force, by name or by number from 1"},
              {.name = "lateral",
               .help = "Columns of lateral strain or of the sides' lengths",
               .count = list},
              {.name = "strain-unit",
               .help = "If the file gives none: fraction, %, microstrain, mm, um, in"},
              {.name = "stress-unit",
               .help = "If the file gives none: GPa, MPa, bar, atm, ksi, N, kN, lbf"},
              {.name = "area-mm2",
               .kind = number,
               .help = "The specimen's cross-section (mm2)",
               .positive = true},
              {.name = "diameter-mm",
               .kind = number,
               .help = "The diameter of a round specimen (mm)",
               .positive = true},
              {.name = "length-mm",
               .kind = number,
               .help = "The specimen's gauge length (mm)",
               .positive = true},
              {.name = "compliance",
               .kind = number,
               .help =
                   "The machine's own give (mm/kN); 0 if the travel was measured on the specimen",
               .minimum = 0},
              {.name = "known-modulus",
               .kind = number,
               .help = "Correct the strain so that the elastic slope is this (GPa)",
               .positive = true,
               .maximum = 2000},
              {.name = "offset",
               .kind = number,
               .help = "Plastic strain that defines yield, as a fraction",
               .fallback = "0.002",
               .positive = true,
               .maximum = 0.1},
              {.name = "fit-window",
               .help = "Fit the modulus between these strains, FROM:TO (default: find the elastic "
                       "range)"},
              {.name = "flow-window",
               .help = "Strains between which the flow stress is averaged, FROM:TO",
               .fallback = "0.15:0.20"},
              {.name = "toughness-strain",
               .kind = number,
               .help = "Strain up to which toughness is summed, unless the specimen breaks first",
               .fallback = "0.20",
               .positive = true},
              {.name = "ends-at-fracture",
               .kind = flag,
               .help = "The specimen broke at the last row, though the record shows no fall"},
          },
      .run = run_curve};
}

}  // namespace glassforge::commands
