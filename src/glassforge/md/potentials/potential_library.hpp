#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "glassforge/core/download.hpp"
#include "glassforge/md/potentials/potential.hpp"

namespace glassforge::md {

/// A potential that --potential takes by name.
struct NamedPotential {
  std::string name;
  std::vector<std::string> symbols;
  std::string description;
  /// None for one that is built in.
  std::optional<RemoteFile> file;
};

const std::vector<NamedPotential>& named_potentials();
/// In any letter case. Null if there is none of this name.
const NamedPotential* find_named_potential(std::string_view name);

/// The files behind the names, for `data fetch`.
std::vector<RemoteFile> remote_potentials();

/// The named potentials that have all these elements, one a line, for a message.
std::string describe_fitting_potentials(std::span<const std::string> symbols);

/// The elements that a named potential or a file covers. Downloads nothing.
std::vector<std::string> potential_symbols(const std::string& name_or_file);

/// The potential for these elements, in this order; a named one is downloaded on first use.
/// An empty name is refused with the list of what fits.
Potential load_potential(const std::string& name_or_file, std::span<const std::string> symbols,
                         Monitor& monitor);

}  // namespace glassforge::md
