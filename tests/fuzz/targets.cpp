#include "fuzz/targets.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <stdexcept>

#include "fuzz/zip_archive.hpp"
#include "glassforge/alloy/data/measurement_reader.hpp"
#include "glassforge/alloy/design/goals.hpp"
#include "glassforge/alloy/model.hpp"
#include "glassforge/analysis/curve/curve_reader.hpp"
#include "glassforge/atoms/frame_files.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/lab/study/study_file.hpp"
#include "glassforge/lab/study/study_plan.hpp"
#include "glassforge/learn/regression/regression_model.hpp"
#include "glassforge/md/checkpoint.hpp"

namespace glassforge::fuzz {
namespace {

void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

/// What we wrote ourselves may not be refused.
template <typename Read>
auto read_back(Read read) {
  try {
    return read();
  } catch (const Error& error) {
    throw std::logic_error(error.what());
  }
}

/// For the readers that take a path. The file lies in memory, and lasts until the next call.
Path as_file(std::string_view bytes) {
  static const Path path = fmt::format("/proc/self/fd/{}", memfd_create("input", 0));
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

/// With the checksum at the end put right, or no changed byte would reach the parser.
std::string resealed(std::string_view bytes) {
  const std::string body(bytes.substr(0, bytes.size() - std::min<std::size_t>(bytes.size(), 64)));
  return body + sha256(body);
}

void formula(std::string_view bytes) {
  const std::array bases = {Basis::atomic, Basis::weight, Basis::ratio};
  const Composition alloy = parse_formula(bytes, bases[bytes.size() % bases.size()]);
  double total = 0;
  for (const Component& part : alloy) total += part.fraction;
  promise(std::abs(total - 1) < 1e-9, "the shares total 1");
  const Composition again = read_back([&] { return parse_formula(alloy.formula()); });
  promise(distance(alloy, again) < 1e-4, "a printed formula is the same alloy");
}

void goals(std::string_view bytes) {
  alloy::design::Goals goals;
  for (const std::string_view want : split(trim(bytes), '\n')) goals.add_want(want);
  for (const auto& bound : goals.bounds) {
    promise(std::isfinite(bound.lowest) && bound.lowest < bound.highest, "a bound can be met");
  }
  for (const auto& target : goals.targets) {
    promise(std::isfinite(target.value) && target.value > 0, "a target is a positive number");
  }
}

void table(std::string_view bytes) {
  const Sheet sheet = Sheet::parse(bytes, "input");
  promise(sheet.rows() > 0 && sheet.columns() > 0, "a table has cells");
  for (std::size_t column = 0; column < sheet.columns(); ++column) {
    if (!sheet.is_numeric(column)) continue;
    for (const double value : sheet.numbers(column))
      promise(!std::isinf(value), "cells are finite");
  }
  sheet.find("strain");
}

/// The parts of an xlsx file between form feeds, each with its name on its first line.
void workbook(std::string_view bytes) {
  std::vector<ZipPart> parts;
  for (const std::string_view part : split(bytes, '\f')) {
    const std::size_t name_end = std::min(part.find('\n'), part.size());
    parts.push_back({std::string(part.substr(0, name_end)), part.substr(name_end)});
  }
  table(zip_archive(parts));
}

void measurements(std::string_view bytes) {
  std::vector<std::string> notes;
  const auto rows = alloy::read_measurements(Sheet::parse(bytes, "input"), Basis::atomic, notes);
  for (const alloy::Measurement& row : alloy::merge(rows)) {
    for (const double value : row.values) {
      promise(std::isnan(value) || std::isfinite(std::log(value)), "measurements are positive");
    }
  }
}

void curve(std::string_view bytes) {
  for (const analysis::CurveFile& file : analysis::read_curves(as_file(bytes))) {
    const analysis::CurveResult result = analysis::analyse_curve(file.curve);
    analysis::check_units(file, result);
    for (const auto& property : analysis::kCurveProperties) {
      promise(!std::isinf((result.*property.member).value), "a curve's properties are finite");
    }
  }
}

void check_frame(const atoms::Frame& frame) {
  const auto one_each = [&](const auto& values) { return values.size() == frame.size(); };
  promise(one_each(frame.ids) && one_each(frame.types) &&
              (frame.velocities.empty() || one_each(frame.velocities)) &&
              (frame.images.empty() || one_each(frame.images)),
          "a frame has one of each value for an atom");
  for (const std::size_t type : frame.types) promise(type < frame.species.size(), "types exist");
}

void structure(std::string_view bytes) {
  atoms::Frame frame = atoms::read_frame(as_file(bytes), {.need_elements = false});
  check_frame(frame);
  for (const auto* vectors : {&frame.positions, &frame.velocities}) {
    for (const atoms::Vec3& v : *vectors) promise(std::isfinite(norm(v)), "atoms are finite");
  }
  promise(std::isfinite(frame.box.volume()) && frame.box.volume() > 0, "the box has a volume");
  promise(frame.density_g_cm3().value_or(0) >= 0, "no mass is negative");
  promise(std::isfinite(frame.time_fs.value_or(0)), "the time is finite");
  atoms::wrap(frame);
}

void potential(std::string_view bytes) {
  const md::Potential potential = md::read_setfl(as_file(bytes));
  atoms::Frame frame{.box = {.lengths = {9, 9, 9}}};
  for (std::size_t type = 0; type < potential.species(); ++type) {
    frame.species.push_back({potential.symbols[type], potential.masses_amu[type]});
  }
  frame.add(0, {1, 1, 1});
  frame.add(potential.species() - 1, {3, 2, 2});
  const md::Evaluation result = md::make_engine(potential)->evaluate(frame);
  promise(std::isfinite(result.energy_eV), "the energy is finite");
}

void schedule(std::string_view bytes) {
  const lab::HeatTreatment treatment = lab::parse_heat_treatment(bytes);
  promise(read_back([&] { return lab::parse_heat_treatment(describe(treatment)); }) == treatment,
          "a printed schedule is the same");
  lab::Plan plan;
  add_heat_treatment(plan, treatment, md::npt(0, 2, 300, true), 1e12);
  promise(plan.steps() >= 0, "the steps can be counted");
}

void study(std::string_view bytes) {
  lab::Study study = lab::parse_study(bytes, "input");
  // Planning for a downloaded potential opens no file, and so none that the input names.
  study.potential = "sheng-zr-cu";
  if (study.samples() > 30) return;
  const std::string written = lab::to_toml(study);
  promise(lab::to_toml(read_back([&] { return lab::parse_study(written, "copy"); })) == written,
          "a written study is the same");
  lab::StudyPlan::for_reading(study);
}

void model(std::string_view bytes) {
  const auto model = alloy::parse_model(resealed(bytes), "input");
  const std::array alloys = {parse_formula("Cu50Zr50"), parse_formula("Fe70B20Si5Nb5")};
  model->predict(alloys, model->abilities());
}

void regression(std::string_view bytes) {
  const learn::RegressionModel model = learn::parse_regression_model(bytes, "input");
  for (const learn::LinearModel& response : model.responses) response.predict(response.mean);
  read_back([&] { return learn::parse_regression_model(to_json(model), "copy"); });
}

void checkpoint(std::string_view bytes) {
  check_frame(md::read_checkpoint(as_file(resealed(bytes))).state.frame);
}

constexpr Target kTargets[] = {
    {"checkpoint", checkpoint}, {"curve", curve},           {"formula", formula},
    {"goals", goals},           {"model", model},           {"measurements", measurements},
    {"potential", potential},   {"regression", regression}, {"schedule", schedule},
    {"structure", structure},   {"study", study},           {"table", table},
    {"workbook", workbook}};

}  // namespace

std::span<const Target> targets() { return kTargets; }

}  // namespace glassforge::fuzz
