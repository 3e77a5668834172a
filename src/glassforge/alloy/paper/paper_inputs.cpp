#include "glassforge/alloy/paper/paper_inputs.hpp"

#include <algorithm>

namespace glassforge::alloy {
namespace {

struct PaperInputSource {
  std::string_view name;
  double ElementData::*field;
};

constexpr std::array<PaperInputSource, kPaperInputCount> kPaperInputSources = {{
    {"atomic_number", nullptr},
    {"mass_fraction", nullptr},
    {"atomic_mass", &ElementData::mass_amu},
    {"covalent_radius", &ElementData::covalent_radius_A},
    {"ionization_energy", &ElementData::ionization_energy_eV},
    {"electronegativity", &ElementData::electronegativity},
    {"thermal_conductivity", &ElementData::thermal_conductivity_W_m_K},
    {"specific_heat", &ElementData::specific_heat_J_g_K},
    {"density", &ElementData::density_g_cm3},
    {"melting_point", &ElementData::melting_point_K},
    {"boiling_point", &ElementData::boiling_point_K},
}};

constexpr std::size_t kMassFractionInput = index(PaperInput::mass_fraction);

}  // namespace

std::string_view name(PaperInput input) { return kPaperInputSources[index(input)].name; }

double paper_input(PaperInput input, Element element) {
  const auto field = kPaperInputSources[index(input)].field;
  return field != nullptr ? element.data().*field : element.number();
}

void MinMaxScale::include(double value) {
  lowest = std::min(lowest, value);
  highest = std::max(highest, value);
}

PaperEncoder::PaperEncoder(std::span<const Composition> alloys, PaperInputSet used) : used_(used) {
  used_.set(kMassFractionInput);
  for (const Composition& alloy : alloys) {
    for (const Component& part : alloy) {
      for (std::size_t input = 0; input < kPaperInputCount; ++input) {
        scales_[input].include(input == kMassFractionInput
                                   ? alloy.mass_fraction(part.element)
                                   : paper_input(static_cast<PaperInput>(input), part.element));
      }
    }
  }
  tabulate();
}

PaperEncoder::PaperEncoder(learn::ArchiveReader& archive) {
  used_.set();
  for (MinMaxScale& scale : scales_) scale = {archive.number(), archive.number()};
  tabulate();
}

void PaperEncoder::write(learn::ArchiveWriter& archive) const {
  for (const MinMaxScale& scale : scales_) {
    archive.number(scale.lowest);
    archive.number(scale.highest);
  }
}

void PaperEncoder::tabulate() {
  for (int number = 1; number <= kElementCount; ++number) {
    const Element element(number);
    float* next = groups_[element.index()].data();
    for (std::size_t input = 0; input < kPaperInputCount; ++input) {
      if (!used_[input]) continue;
      *next++ = scales_[input].scaled(paper_input(static_cast<PaperInput>(input), element));
    }
  }
}

void PaperEncoder::encode(std::span<const Composition> alloys, learn::FloatMatrix& rows) const {
  const std::size_t group_width = used_.count();
  const std::size_t share_place = used_[index(PaperInput::atomic_number)] ? 1 : 0;
  rows.reshape(alloys.size(), width());
  std::fill(rows.storage().begin(), rows.storage().end(), 0.0F);
  for (std::size_t row = 0; row < alloys.size(); ++row) {
    const Composition& alloy = alloys[row];
    const double per_mass = 1 / alloy.mean_mass_amu();
    for (std::size_t slot = 0; slot < std::min(alloy.size(), kPaperComponents); ++slot) {
      const auto& [element, fraction] = alloy[slot];
      float* group = &rows(row, slot * group_width);
      std::copy_n(groups_[element.index()].data(), group_width, group);
      group[share_place] =
          scales_[kMassFractionInput].scaled(fraction * element.mass_amu() * per_mass);
    }
  }
}

}  // namespace glassforge::alloy
