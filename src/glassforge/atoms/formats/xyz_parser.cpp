// https://github.com/libAtoms/extxyz

#include <algorithm>
#include <map>

#include "glassforge/atoms/formats/parser.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::atoms {
namespace {

// By key, in lower case. Values lose their quotes.
using XyzKeys = std::map<std::string, std::string, std::less<>>;

// Takes one key or value off the front: quoted, bracketed or bare.
std::string_view take_xyz_token(std::string_view& text) {
  text = trim(text);
  if (text.empty()) return {};
  const char first = text.front();
  std::size_t end = 1;
  if (first == '"' || first == '\'') {
    while (end < text.size() && text[end] != first) end += text[end] == '\\' ? 2 : 1;
    const std::string_view token = text.substr(1, end - 1);
    text.remove_prefix(std::min(end + 1, text.size()));
    return token;
  }
  if (first == '[' || first == '{') {
    for (int depth = 1; end < text.size() && depth > 0; ++end) {
      depth += (text[end] == '[' || text[end] == '{') - (text[end] == ']' || text[end] == '}');
    }
  } else {
    end = std::min(text.find_first_of(" \t=", 1), text.size());
  }
  const std::string_view token = text.substr(0, end);
  text.remove_prefix(end);
  return token;
}

XyzKeys read_xyz_keys(std::string_view line) {
  XyzKeys keys;
  while (!trim(line).empty()) {
    const std::string key = lowercase(take_xyz_token(line));
    line = trim(line);
    if (!line.starts_with('=')) continue;
    line.remove_prefix(1);
    keys[key] = take_xyz_token(line);
  }
  return keys;
}

// The elements of an array written "1 2 3" or [1, 2, 3]; none if the key is absent.
std::vector<std::string> xyz_array(const FrameParser& parser, const XyzKeys& keys,
                                   std::string_view key, std::size_t count) {
  const auto found = keys.find(key);
  if (found == keys.end()) return {};
  std::string text = found->second;
  std::replace_if(
      text.begin(), text.end(),
      [](char c) { return std::string_view("[]{},").find(c) != std::string_view::npos; }, ' ');
  const auto words = split_words(text);
  if (words.size() != count) {
    parser.refuse("{} should be {} values, not {}", key, count, excerpt(found->second));
  }
  return {words.begin(), words.end()};
}

AlignedCell read_xyz_cell(const FrameParser& parser, const XyzKeys& keys) {
  const auto lattice = xyz_array(parser, keys, "lattice", 9);
  if (lattice.empty()) {
    parser.refuse("the box is missing; add Lattice=\"ax ay az bx by bz cx cy cz\" to this line");
  }
  std::array<Vec3, 3> edges;
  for (std::size_t at = 0; at < 9; ++at) edges[at / 3][at % 3] = parser.number(lattice[at]);
  const auto corner = xyz_array(parser, keys, "origin", 3);
  Vec3 origin;
  for (std::size_t axis = 0; axis < corner.size(); ++axis)
    origin[axis] = parser.number(corner[axis]);

  AlignedCell cell = parser.aligned(edges, origin);
  const auto flags = xyz_array(parser, keys, "pbc", 3);
  for (std::size_t axis = 0; axis < flags.size(); ++axis) {
    const std::string flag = lowercase(flags[axis]);
    cell.box.periodic[axis] = flag == "t" || flag == "true" || flag == "1";
    if (!cell.box.periodic[axis] && flag != "f" && flag != "false" && flag != "0") {
      parser.refuse("pbc holds {}, which is neither T nor F", excerpt(flags[axis]));
    }
  }
  parser.check_box(cell.box);
  return cell;
}

struct XyzLayout {
  RowLayout rows;
  bool holds_momenta = false;
};

XyzLayout xyz_layout(const FrameParser& parser, const XyzKeys& keys) {
  constexpr std::int64_t kWidestProperty = 1 << 20;
  const auto found = keys.find("properties");
  const std::string text = found == keys.end() ? "species:s:1:pos:r:3" : lowercase(found->second);
  const auto fields = split(text, ':');
  if (fields.size() % 3 != 0) {
    parser.refuse("Properties should be a list of name:type:count, not {}", excerpt(text));
  }
  XyzLayout layout;
  RowLayout& rows = layout.rows;
  bool has_position = false;
  for (std::size_t at = 0; at < fields.size(); at += 3) {
    const std::string_view name = fields[at];
    const std::int64_t width = parser.integer(fields[at + 2]);
    if (width < 1 || width > kWidestProperty) {
      parser.refuse("Properties gives {} columns to {}", width, excerpt(name));
    }
    if (width == 1 && (name == "species" || name == "element")) rows.label = rows.words;
    if (width == 1 && name == "type") rows.type = rows.words;
    if (width == 1 && name == "id") rows.id = rows.words;
    if (width == 1 && (name == "masses" || name == "mass")) rows.mass = rows.words;
    if (width == 3 && name == "pos") {
      rows.position = RowLayout::from(rows.words);
      has_position = true;
    }
    // ASE's momenta and GPUMD's velocities. Under other names, the unit cannot be told.
    if (width == 3 && (name == "momenta" || name == "vel")) {
      rows.velocity = RowLayout::from(rows.words);
      layout.holds_momenta = name == "momenta";
      rows.time_unit_fs = layout.holds_momenta ? kFs_per_ase_time : 1;
    }
    rows.words += width;
  }
  if (!has_position) parser.refuse("Properties lacks pos:R:3");
  if (!rows.label && !rows.type) parser.refuse("Properties lacks species:S:1");
  // Symbols outrank type numbers, which may be stale or start from 0.
  if (rows.label) rows.type.reset();
  return layout;
}

}  // namespace

Frame parse_xyz(FrameParser& parser) {
  parser.next_words();
  if (parser.words().size() != 1) {
    parser.refuse("expected the next frame's number of atoms, not {}; is the last one's right?",
                  excerpt(parser.line()));
  }
  const std::size_t count = parser.atom_count(parser.words()[0]);
  do {
    if (!parser.next_line()) parser.refuse("the file ends before its Lattice line");
  } while (trim(parser.line()).empty());
  const XyzKeys keys = read_xyz_keys(parser.line());
  const AlignedCell cell = read_xyz_cell(parser, keys);
  XyzLayout layout = xyz_layout(parser, keys);
  if (!keys.contains("properties") && parser.next_words()) {
    layout.rows.words = std::max(layout.rows.words, parser.words().size());
    parser.hold_line();
  }

  Frame frame{.box = cell.box};
  for (const auto& [key, value] : keys) {
    if (key == "time") frame.time_fs = parse_number(value);
    if (key == "step" || key == "timestep") frame.step = parse_integer(value);
  }
  parser.read_atoms(count, layout.rows, cell, frame);
  parser.name_types(frame);
  if (layout.holds_momenta) {
    if (!frame.density_g_cm3()) frame.velocities.clear();
    for (std::size_t atom = 0; atom < frame.velocities.size(); ++atom) {
      frame.velocities[atom] *= 1 / frame.species[frame.types[atom]].mass_amu;
    }
  }
  return frame;
}

}  // namespace glassforge::atoms
