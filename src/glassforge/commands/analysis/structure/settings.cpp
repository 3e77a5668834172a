#include "glassforge/commands/analysis/structure/settings.hpp"

#include <array>

#include "glassforge/core/chemistry/elements.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::commands {

FrameChoice::FrameChoice(const std::string& text) {
  const std::string word = lowercase(text);
  only_final = word == "last";
  if (word == "first") last = 1;
  if (word == "all" || word == "first" || only_final) return;

  const auto pieces = split(text, ':');
  const std::array places = {&first, &last, &every};
  bool valid = pieces.size() <= places.size();
  for (std::size_t at = 0; valid && at < pieces.size(); ++at) {
    if (pieces[at].empty()) continue;
    const std::int64_t number = parse_integer(pieces[at]).value_or(0);
    valid = number >= 1;
    *places[at] = number;
  }
  if (pieces.size() == 1) last = first;
  if (!valid || last < first) {
    refuse("--frames: {} is not all, first, last, a number or FIRST:LAST:EVERY, counted from 1",
           excerpt(text));
  }
}

RadiusChoice::RadiusChoice(const std::vector<std::string>& texts) {
  constexpr double kLargestRadius_A = 10;
  const std::string word = texts.size() == 1 ? lowercase(texts[0]) : "";
  if (word == "atomic" || word == "metallic") {
    table_ = word;
    return;
  }
  for (const std::string& text : texts) {
    const auto sides = split(text, '=');
    const auto radius = sides.size() == 2 ? parse_number(sides[1]) : std::nullopt;
    if (!radius || *radius <= 0 || *radius > kLargestRadius_A) {
      refuse(
          "--radii: {} is not a radius from 0 to {:g} Å; write Cu=1.35,Zr=1.55, 1=1.35,2=1.55, "
          "atomic or metallic",
          excerpt(text), kLargestRadius_A);
    }
    const auto number = parse_integer(sides[0]);
    const std::string name =
        number ? fmt::format("type{}", *number) : std::string(parse_element(sides[0]).symbol());
    if (!radii_A_.emplace(name, *radius).second) refuse("--radii: {} is given twice", name);
  }
}

double RadiusChoice::radius_A(const atoms::Frame& frame, std::size_t type) const {
  const auto element = find_element(frame.species[type].symbol);
  if (element && table_ == "atomic") return (*element)->atomic_radius_A;
  if (element && table_ == "metallic") return (*element)->metallic_radius_A;
  for (const std::string& name : {fmt::format("type{}", type + 1), frame.type_name(type)}) {
    if (radii_A_.contains(name)) return radii_A_.at(name);
  }
  if (element) refuse("--radii gives no radius for {}", element->symbol());
  refuse(
      "--radii gives no radius for type {}; name the types' elements, as in --types Cu,Zr, or "
      "give radii by type, as in --radii 1=1.35,2=1.55",
      type + 1);
}

StructureSettings::StructureSettings(const Arguments& arguments)
    : table(arguments.text("table")),
      everything(arguments.wants_report()),
      radii(arguments.texts("radii")),
      edge_threshold_A(arguments.number("edge-threshold")),
      face_threshold_A2(arguments.number("face-threshold")),
      cutoff_A(arguments.optional_number("cutoff")),
      q_per_A(arguments.optional_number("wavenumber")),
      timestep_fs(arguments.optional_number("timestep")),
      rdf_bin_A(arguments.number("rdf-bin")) {
  constexpr double kRdfRange_A = 10;
  crystallinity = arguments.given("output") || gives("summary") || gives("elements") ||
                  gives("frames") || gives("atoms");
  coordination = crystallinity || gives("coordination");
  voronoi = crystallinity || gives("voronoi") || gives("voronoi-by-element");
  rdf = gives("rdf") || gives("structure-factor");
  rdf_range_A = arguments.optional_number("rdf-range")
                    .value_or(gives("structure-factor") ? kStructureFactorRange_A : kRdfRange_A);
}

}  // namespace glassforge::commands
