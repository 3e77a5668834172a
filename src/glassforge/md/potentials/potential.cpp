#include "glassforge/md/potentials/potential.hpp"

#include <algorithm>

#include "glassforge/core/text.hpp"

namespace glassforge::md {

std::size_t Potential::species_of(std::string_view symbol) const {
  const auto found = std::find(symbols.begin(), symbols.end(), symbol);
  if (found == symbols.end()) {
    refuse("the potential {} has {} but not {}; leave out --potential to see which potentials fit",
           name, join(symbols), symbol);
  }
  return static_cast<std::size_t>(found - symbols.begin());
}

Potential Potential::select(std::span<const std::string> wanted) const {
  std::vector<std::size_t> kept;
  kept.reserve(wanted.size());
  for (const std::string& symbol : wanted) kept.push_back(species_of(symbol));

  Potential part;
  part.name = name;
  part.checksum = checksum;
  part.caveat = caveat;
  part.cutoff_A = cutoff_A;
  for (const std::size_t source : kept) {
    for (const std::size_t host : kept) {
      part.density_depends_on_host |= density_table(source, host) != density_table(source, source);
    }
  }
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const std::size_t a = kept[i];
    part.symbols.push_back(symbols[a]);
    part.masses_amu.push_back(masses_amu[a]);
    part.embedding_tables.push_back(embedding_tables[a]);
    if (part.density_depends_on_host) {
      for (const std::size_t host : kept) part.density_tables.push_back(density_table(a, host));
    } else {
      part.density_tables.push_back(density_table(a, a));
    }
    for (std::size_t j = 0; j <= i; ++j) {
      part.scaled_pair_tables.push_back(scaled_pair_table(a, kept[j]));
    }
  }
  return part;
}

}  // namespace glassforge::md
