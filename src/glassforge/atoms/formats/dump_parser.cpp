// https://docs.lammps.org/dump.html

#include <algorithm>

#include "glassforge/atoms/formats/parser.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::atoms {
namespace {

// The words after "ITEM:", in lower case.
std::vector<std::string> read_item(FrameParser& parser) {
  parser.expect_words("a frame's atoms");
  std::vector<std::string> item;
  for (const std::string_view word : parser.words()) item.push_back(lowercase(word));
  if (item.size() < 2 || item[0] != "item:") {
    parser.refuse("expected a line that starts 'ITEM:', not {}; is the number of atoms right?",
                  excerpt(parser.line()));
  }
  item.erase(item.begin());
  return item;
}

void expect_values(FrameParser& parser, std::size_t count, std::string_view wanted) {
  parser.expect_words(wanted);
  if (parser.words().size() != count) {
    parser.refuse("{} should be {} value{}, not {}", wanted, count, count == 1 ? "" : "s",
                  excerpt(parser.line()));
  }
}

std::string_view read_value(FrameParser& parser, std::string_view wanted) {
  expect_values(parser, 1, wanted);
  return parser.words()[0];
}

// A tilted box is given by the bounds of the orthogonal box around it.
Box read_bounds(FrameParser& parser, bool tilted) {
  Vec3 low, high, tilts;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    expect_values(parser, tilted ? 3 : 2, "the box's bounds");
    low[axis] = parser.number(parser.words()[0]);
    high[axis] = parser.number(parser.words()[1]);
    if (tilted) tilts[axis] = parser.number(parser.words()[2]);
  }
  Box box{.xy = tilts.x, .xz = tilts.y, .yz = tilts.z};
  const auto overhangs = box.bounds();
  box.origin = low - overhangs[0];
  box.lengths = high - overhangs[1] - box.origin;
  return box;
}

AlignedCell read_general_cell(FrameParser& parser) {
  std::array<Vec3, 3> edges;
  Vec3 origin;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    expect_values(parser, 4, "the box's edge and origin");
    edges[axis] = parser.vector(RowLayout::from(0));
    origin[axis] = parser.number(parser.words()[3]);
  }
  return parser.aligned(edges, origin);
}

Box read_dump_box(FrameParser& parser, const std::vector<std::string>& item,
                  std::optional<AlignedCell>& cell) {
  const auto has = [&](const char* word) { return std::count(item.begin(), item.end(), word) > 0; };
  if (has("abc")) cell = read_general_cell(parser);
  Box box = cell ? cell->box : read_bounds(parser, has("xy"));
  std::size_t axis = 0;
  for (const std::string& word : item) {
    const bool is_boundary =
        word.size() == 2 && word.find_first_not_of("pfsm") == std::string::npos;
    if (is_boundary && axis < 3) box.periodic[axis++] = word == "pp";
  }
  parser.check_box(box);
  return box;
}

RowLayout dump_layout(const FrameParser& parser, std::span<const std::string> names) {
  const auto column = [&](std::string_view name) -> std::optional<std::size_t> {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) return {};
    return found - names.begin();
  };
  const auto triple = [&](const char* prefix, const char* suffix) {
    const auto along = [&](char axis) {
      return column(fmt::format("{}{}{}", prefix, axis, suffix));
    };
    const auto x = along('x'), y = along('y'), z = along('z');
    return x && y && z ? std::optional<RowLayout::Triple>({*x, *y, *z}) : std::nullopt;
  };
  RowLayout layout{.words = names.size(),
                   .id = column("id"),
                   .type = column("type"),
                   .label = column("element") ? column("element") : column("typelabel"),
                   .mass = column("mass"),
                   .velocity = triple("v", ""),
                   .time_unit_fs = parser.dump_time_unit_fs};
  // Unwrapped positions tell how far atoms went, unless image flags do so with more digits left.
  const auto images = triple("i", "");
  for (const std::string suffix :
       images ? std::array{"", "s", "u", "su"} : std::array{"u", "su", "", "s"}) {
    const auto position = triple("", suffix.c_str());
    if (!position) continue;
    layout.position = *position;
    layout.scaled = suffix.starts_with('s');
    layout.unwrapped = suffix.ends_with('u');
    if (!layout.unwrapped) layout.image = images;
    return layout;
  }
  parser.refuse("the columns hold no positions; x y z, xs ys zs, xu yu zu or xsu ysu zsu serve");
}

}  // namespace

Frame parse_dump(FrameParser& parser) {
  Frame frame;
  std::size_t count = 0;
  std::optional<AlignedCell> cell;
  std::vector<std::string> item = read_item(parser);
  for (; item[0] != "atoms"; item = read_item(parser)) {
    if (item[0] == "units") {
      parser.dump_time_unit_fs = parser.time_unit_fs(read_value(parser, "the units"));
    } else if (item[0] == "time") {
      frame.time_fs = parser.number(read_value(parser, "the time")) * parser.dump_time_unit_fs;
    } else if (item[0] == "timestep") {
      frame.step = parser.integer(read_value(parser, "the step"));
    } else if (item[0] == "number" && item.back() == "atoms") {
      count = parser.atom_count(read_value(parser, "the number of atoms"));
    } else if (item[0] == "box") {
      frame.box = read_dump_box(parser, item, cell);
    } else {
      parser.refuse("{} is not part of a dump of atoms", excerpt(parser.line()));
    }
  }
  if (count == 0) parser.refuse("'ITEM: NUMBER OF ATOMS' is missing above this line");
  if (frame.box.volume() == 0) parser.refuse("'ITEM: BOX BOUNDS' is missing above this line");
  const RowLayout layout = dump_layout(parser, std::span(item).subspan(1));
  if (!layout.id) frame.has_own_ids = false;
  parser.read_atoms(count, layout, cell, frame);
  parser.name_types(frame);
  return frame;
}

}  // namespace glassforge::atoms
