// https://docs.lammps.org/read_data.html

#include <algorithm>

#include "glassforge/atoms/formats/parser.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::atoms {
namespace {

struct DataHeader {
  std::size_t atoms = 0;
  std::size_t types = 0;
  Box box;
  std::array<bool, 3> has_edge{};
  std::optional<std::array<Vec3, 3>> edges;
  double time_unit_fs = kFs_per_ps;
  std::optional<std::int64_t> step;
};

// A line as its leading numbers and the keyword after them, such as "atom types".
struct KeywordLine {
  std::size_t numbers = 0;
  std::string keyword;
};

KeywordLine keyword_line(const FrameParser& parser) {
  KeywordLine line;
  for (const std::string_view word : parser.words()) {
    if (line.keyword.empty() && word.front() <= '9') {
      ++line.numbers;
    } else {
      line.keyword += (line.keyword.empty() ? "" : " ") + lowercase(word);
    }
  }
  return line;
}

// What LAMMPS writes in the title: "..., timestep = 142500, units = metal".
void read_data_title(const FrameParser& parser, DataHeader& header) {
  for (const std::string_view piece : split(parser.line(), ',')) {
    const auto sides = split(piece, '=');
    if (sides.size() != 2) continue;
    if (lowercase(sides[0]) == "units") header.time_unit_fs = parser.time_unit_fs(sides[1]);
    if (lowercase(sides[0]) == "timestep") header.step = parse_integer(sides[1]);
  }
}

void read_type_count(FrameParser& parser, DataHeader& header) {
  const std::int64_t types = parser.integer(parser.words()[0]);
  if (types < 1 || types > static_cast<std::int64_t>(kMostTypes)) {
    parser.refuse("the number of atom types is {}, but must be from 1 to {}", types, kMostTypes);
  }
  header.types = types;
  if (parser.types().given_count() > header.types) {
    parser.refuse("the file has {} atom types, but --types names {}", types,
                  parser.types().given_count());
  }
  // "2 atom types # Cu Zr"
  const auto symbols = split_words(parser.comment());
  if (symbols.size() != header.types) return;
  if (!std::all_of(symbols.begin(), symbols.end(), [](auto s) { return find_species(s); })) return;
  for (std::size_t type = 0; type < symbols.size(); ++type) {
    parser.types().set_label(type, symbols[type]);
  }
}

// False if the line is not one of the header's.
bool read_header_line(FrameParser& parser, DataHeader& header) {
  const auto [numbers, keyword] = keyword_line(parser);
  const auto& words = parser.words();
  Box& box = header.box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (numbers == 2 && keyword == fmt::format("{0}lo {0}hi", "xyz"[axis])) {
      box.origin[axis] = parser.number(words[0]);
      box.lengths[axis] = parser.number(words[1]) - box.origin[axis];
      return header.has_edge[axis] = true;
    }
    if (numbers == 3 && keyword == fmt::format("{}vec", "abc"[axis])) {
      if (!header.edges) header.edges.emplace();
      (*header.edges)[axis] = parser.vector(RowLayout::from(0));
      return header.has_edge[axis] = true;
    }
  }
  if (numbers == 1 && keyword == "atoms") {
    header.atoms = parser.atom_count(words[0]);
  } else if (numbers == 1 && keyword == "atom types") {
    read_type_count(parser, header);
  } else if (numbers == 3 && keyword == "abc origin") {
    box.origin = parser.vector(RowLayout::from(0));
  } else if (numbers == 3 && keyword == "xy xz yz") {
    box.xy = parser.number(words[0]);
    box.xz = parser.number(words[1]);
    box.yz = parser.number(words[2]);
  } else {
    // Counts of bonds, angles and the like do not concern us.
    return numbers == 1 && (keyword.ends_with('s') || keyword.starts_with("extra "));
  }
  return true;
}

DataHeader read_data_header(FrameParser& parser) {
  DataHeader header;
  bool in_title = true;
  std::string first_line;
  while (parser.next_words()) {
    if (first_line.empty()) first_line = excerpt(parser.line());
    if (read_header_line(parser, header)) {
      in_title = false;
    } else if (in_title && parser.lines().line_number() < 20) {
      read_data_title(parser, header);
    } else if (in_title || keyword_line(parser).numbers == 0) {
      parser.hold_line();
      break;
    } else {
      parser.refuse("{} is not a line of a data file's header", excerpt(parser.line()));
    }
  }
  if (in_title) {
    refuse("{}:1: is not a LAMMPS data or dump file or extended XYZ; it starts {}",
           parser.lines().path().string(), first_line);
  }
  const auto require = [&](bool present, std::string_view keyword) {
    if (present) return;
    parser.refuse("the header of this LAMMPS data file ends without a line '... {}'", keyword);
  };
  require(header.atoms > 0, "atoms");
  require(header.types > 0, "atom types");
  require(header.has_edge[0], "xlo xhi");
  require(header.has_edge[1], "ylo yhi");
  require(header.has_edge[2], "zlo zhi");
  return header;
}

// Without a comment that names it, the style shows in the first row.
std::string guess_atom_style(const FrameParser& parser, std::size_t types) {
  const auto& words = parser.words();
  const auto is_type = [&](std::size_t place) {
    const auto number = parse_integer(words[place]);
    return words[place].find('.') == std::string_view::npos && number && *number >= 1 &&
           *number <= static_cast<std::int64_t>(types);
  };
  const std::size_t without_images = words.size() > 7 ? words.size() - 3 : words.size();
  if (without_images <= 5) return "atomic";
  if (without_images == 6 && is_type(1) != is_type(2)) return is_type(1) ? "charge" : "molecular";
  if (without_images == 7 && is_type(2)) return "full";
  parser.refuse("the columns do not tell the atom style; name it, as in 'Atoms # charge'");
}

RowLayout atom_rows_layout(FrameParser& parser, const DataHeader& header) {
  const auto hint = split_words(parser.comment());
  std::string style = hint.empty() ? "" : lowercase(split(hint[0], '/')[0]);
  if (style == "bond" || style == "angle") style = "molecular";
  parser.expect_words("its atoms");
  parser.hold_line();
  if (style == "sphere" || style == "ellipsoid" || style == "dipole" || style == "hybrid") {
    parser.refuse("atom style {} is not read; write atomic, charge, molecular or full", style);
  }
  if (style != "atomic" && style != "charge" && style != "molecular" && style != "full") {
    style = guess_atom_style(parser, header.types);
  }
  const bool has_molecule = style == "molecular" || style == "full";
  const bool has_charge = style == "charge" || style == "full";
  const std::size_t x = 2 + has_molecule + has_charge;
  RowLayout layout{.words = x + 3,
                   .id = 0,
                   .type = 1 + has_molecule,
                   .position = RowLayout::from(x),
                   .most_types = header.types};
  if (parser.words().size() == x + 6) {
    layout.words += 3;
    layout.image = RowLayout::from(x + 3);
  }
  return layout;
}

// Calls read_row() on each row up to the next section's name, which is one word or has no number.
template <typename ReadRow>
void for_each_section_row(FrameParser& parser, ReadRow read_row) {
  while (parser.next_words()) {
    const auto& words = parser.words();
    if (words.front().front() > '9' && (words.size() == 1 || words[1].front() > '9')) {
      return parser.hold_line();
    }
    read_row(words);
  }
}

void read_masses(FrameParser& parser, const DataHeader& header) {
  std::vector<bool> seen(header.types);
  for_each_section_row(parser, [&](const auto& words) {
    if (words.size() != 2) parser.refuse("{} is not a type and a mass", excerpt(parser.line()));
    const std::size_t type = parser.type(words[0], header.types);
    const double mass = parser.number(words[1]);
    if (mass <= 0) parser.refuse("the mass of type {} must be above 0", type + 1);
    if (seen[type]) parser.refuse("type {} already has a mass", type + 1);
    seen[type] = true;
    parser.types().set_mass(type, mass);
    const auto remark = split_words(parser.comment());
    // In "# in g/mol" there is no indium.
    const auto named = remark.empty() ? std::nullopt : find_species(remark[0]);
    if (named && (remark.size() == 1 || named->symbol == remark[0])) {
      parser.types().set_label(type, remark[0]);
    }
  });
}

void read_velocities(FrameParser& parser, const DataHeader& header,
                     const std::optional<AlignedCell>& cell, Frame& frame) {
  if (frame.ids.empty()) parser.refuse("Velocities must come after Atoms");
  frame.velocities.resize(frame.size());
  std::vector<bool> seen(frame.size());
  for (std::size_t row = 0; row < frame.size(); ++row) {
    if (!parser.next_words()) {
      parser.refuse("the file ends after {} of its {} velocities", row, frame.size());
    }
    if (parser.words().size() != 4) {
      parser.refuse("{} is not an id and a velocity", excerpt(parser.line()));
    }
    const std::int64_t id = parser.integer(parser.words()[0]);
    std::size_t atom = static_cast<std::size_t>(id) - 1;
    if (atom >= frame.size() || frame.ids[atom] != id) {
      atom = std::lower_bound(frame.ids.begin(), frame.ids.end(), id) - frame.ids.begin();
    }
    if (atom == frame.size() || frame.ids[atom] != id) parser.refuse("no atom has id {}", id);
    if (seen[atom]) parser.refuse("atom {} already has a velocity", id);
    seen[atom] = true;
    const Vec3 velocity = parser.vector(RowLayout::from(1)) / header.time_unit_fs;
    frame.velocities[atom] = cell ? cell->to_box(velocity) : velocity;
  }
}

}  // namespace

Frame parse_data(FrameParser& parser) {
  const DataHeader header = read_data_header(parser);
  std::optional<AlignedCell> cell;
  if (header.edges) cell = parser.aligned(*header.edges, header.box.origin);
  Frame frame{.box = cell ? cell->box : header.box, .step = header.step};
  parser.check_box(frame.box);

  while (parser.next_words()) {
    const auto [numbers, section] = keyword_line(parser);
    if (numbers > 0) {
      parser.refuse("{} is a row beyond the {} atoms that the header announces",
                    excerpt(parser.line()), header.atoms);
    } else if (section == "atoms") {
      if (frame.size() > 0) parser.refuse("a data file can have only one Atoms section");
      parser.read_atoms(header.atoms, atom_rows_layout(parser, header), cell, frame);
    } else if (section == "velocities") {
      read_velocities(parser, header, cell, frame);
    } else if (section == "masses") {
      read_masses(parser, header);
    } else if (section == "atom type labels") {
      for_each_section_row(parser, [&](const auto& words) {
        parser.types().set_label(parser.type(words[0], header.types), words.back());
      });
    } else {
      for_each_section_row(parser, [](const auto&) {});
    }
  }
  if (frame.size() == 0) parser.refuse("the file ends without an Atoms section");
  parser.types().extend(header.types);
  parser.name_types(frame);
  return frame;
}

}  // namespace glassforge::atoms
