#include "glassforge/md/potentials/potential_library.hpp"

#include <algorithm>

#include "glassforge/core/text.hpp"
#include "glassforge/md/potentials/zhou2004.hpp"

namespace glassforge::md {
namespace {

constexpr std::string_view kShengCredit = "H. W. Sheng, George Mason University";

RemoteFile sheng_file(std::string_view name, std::string_view path, std::string_view sha256) {
  return {name,
          "leschultz/lammps_runs",
          "37832b76242e2668d04cfe57a2cc9ff577e41300",
          path,
          sha256,
          kShengCredit};
}

bool covers(const NamedPotential& named, std::span<const std::string> symbols) {
  return std::all_of(symbols.begin(), symbols.end(), [&](const std::string& symbol) {
    return std::find(named.symbols.begin(), named.symbols.end(), symbol) != named.symbols.end();
  });
}

Potential read_potential_file(const std::string& file, std::span<const std::string> symbols) {
  std::error_code ignored;
  if (file.empty()) {
    refuse("--potential is needed, since the choice changes the physics. {}",
           describe_fitting_potentials(symbols));
  }
  if (!std::filesystem::exists(file, ignored)) {
    refuse("--potential {}: there is no such file or name. {}", file,
           describe_fitting_potentials(symbols));
  }
  return read_setfl(file);
}

}  // namespace

const std::vector<NamedPotential>& named_potentials() {
  static const std::vector<NamedPotential> potentials = {
      {"sheng-zr-cu",
       {"Cu", "Zr"},
       "Sheng's Zr-Cu (2011)",
       sheng_file("potentials/ZrCu.lammps.eam",
                  "cooling/run_creator/templates/potential/ZrCu.lammps.eam",
                  "cb484913b7ae1f122a6cb212923ec45816d5b841e0304c021178d797dfb8e378")},
      {"sheng-zr-cu-matscipy",
       {"Cu", "Zr"},
       "another version of Sheng's Zr-Cu, as matscipy ships it",
       RemoteFile{"potentials/ZrCu.onecolumn.eam.alloy", "libAtoms/matscipy",
                  "28d6fd87b37cd31950dc9918eeeb1acb55e0b354", "tests/ZrCu.onecolumn.eam.alloy",
                  "d8e232d22b25a5c0453f9b03b5061bb169705d65fa8ab909474c1b42a1e7eada",
                  kShengCredit}},
      {"sheng-zr-cu-al",
       {"Al", "Cu", "Zr"},
       "Sheng's Zr-Cu-Al (2011)",
       sheng_file("potentials/ZrCuAl.lammps.eam",
                  "cooling/run_creator/templates/potential/ZrCuAl.lammps.eam",
                  "12fc74dd298ccdee179d10091e80f6948402af8443d8dda3579aff850b121f8f")},
      {"sheng-pd-si",
       {"Pd", "Si"},
       "Sheng's Pd-Si (2011)",
       sheng_file("potentials/PdSi.lammps.eam",
                  "cooling/run_creator/templates/potential/PdSi.lammps.eam",
                  "0ce8ec2ed879589a0952b74c7cc8bd429887a942b8fd1af656d6ea69065c5fab")},
      {"sheng-sm-al",
       {"Al", "Sm"},
       "Sheng's Sm-Al (2016)",
       sheng_file("potentials/SmAl.lammps.eam",
                  "cooling/run_creator/templates/potential/SmAl.lammps.eam",
                  "d98bf7db05db73b239339052b1bb3ec388b49cf4e21035c1d848e467f7983704")},
      {"mendelev-cu-zr",
       {"Cu", "Zr"},
       "Mendelev's Cu-Zr (2019), made for vitrification",
       RemoteFile{"potentials/Cu-Zr_4.eam.fs", "lmhale99/potentials-library",
                  "ade9788bddb8019e11b6bf1193efb5c0a9f6ac0e",
                  "potential_LAMMPS/2019--Mendelev-M-I--Cu-Zr--LAMMPS--ipr1/Cu-Zr_4.eam.fs",
                  "90c43b8f0eda205f65b0ff6b29e7fc67aad14ac56ecdd178502c56d139fddfe6",
                  "Mendelev et al., doi:10.1063/1.5131500; NIST Interatomic Potentials "
                  "Repository"}},
      {"zhou2004", zhou2004_symbols(),
       "built in; fitted to pure metals, with a mixing rule for alloys", std::nullopt},
  };
  return potentials;
}

const NamedPotential* find_named_potential(std::string_view name) {
  for (const NamedPotential& named : named_potentials()) {
    if (named.name == lowercase(trim(name))) return &named;
  }
  return nullptr;
}

std::vector<RemoteFile> remote_potentials() {
  std::vector<RemoteFile> files;
  for (const NamedPotential& named : named_potentials()) {
    if (named.file) files.push_back(*named.file);
  }
  return files;
}

std::string describe_fitting_potentials(std::span<const std::string> symbols) {
  std::string lines;
  for (const NamedPotential& named : named_potentials()) {
    if (covers(named, symbols)) lines += fmt::format("\n  {:21} {}", named.name, named.description);
  }
  if (lines.empty()) {
    return fmt::format("No named potential covers {}: give an eam/alloy or eam/fs file that does",
                       join(symbols));
  }
  return fmt::format("Give an eam/alloy or eam/fs file, or one of these{}{}:{}",
                     symbols.empty() ? "" : " for ", join(symbols), lines);
}

std::vector<std::string> potential_symbols(const std::string& name_or_file) {
  const NamedPotential* named = find_named_potential(name_or_file);
  return named != nullptr ? named->symbols : read_potential_file(name_or_file, {}).symbols;
}

Potential load_potential(const std::string& name_or_file, std::span<const std::string> symbols,
                         Monitor& monitor) {
  const NamedPotential* named = find_named_potential(name_or_file);
  if (named == nullptr) return read_potential_file(name_or_file, symbols).select(symbols);
  if (!covers(*named, symbols)) {
    refuse("the potential {} covers only {}, and the sample has {}. {}", named->name,
           join(named->symbols), join(symbols), describe_fitting_potentials(symbols));
  }
  if (!named->file) return zhou2004(symbols);
  Potential potential = read_setfl(download(*named->file, monitor));
  potential.name = named->name;
  return potential.select(symbols);
}

}  // namespace glassforge::md
