#include "glassforge/atoms/formats/parser.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "glassforge/core/text.hpp"

namespace glassforge::atoms {
namespace {

constexpr double kFarthest_A = 1e9;
constexpr double kShortestEdge_A = 1e-3;
constexpr double kLight_A_per_fs = 2998;
// A header may claim any number of atoms; beyond these, memory grows with the rows really read.
constexpr std::size_t kAtomsReservedOnTrust = 1 << 20;

template <typename Value>
void reorder(const std::vector<std::uint32_t>& order, std::vector<Value>& values) {
  if (values.empty()) return;
  std::vector<Value> sorted(order.size());
  for (std::size_t place = 0; place < order.size(); ++place) sorted[place] = values[order[place]];
  values = std::move(sorted);
}

// The rows in order of id. Ids are nearly always 1 to N in some order, which needs no sorting.
std::vector<std::uint32_t> order_by_id(const std::vector<std::int64_t>& ids) {
  const auto unfilled = static_cast<std::uint32_t>(ids.size());
  std::vector<std::uint32_t> order(ids.size(), unfilled);
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const std::size_t place = static_cast<std::size_t>(ids[row]) - 1;
    if (place >= order.size() || order[place] != unfilled) {
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return ids[a] < ids[b]; });
      break;
    }
    order[place] = row;
  }
  return order;
}

bool uses_last_word(const RowLayout& layout) {
  const std::size_t last = layout.words - 1;
  const auto holds = [&](const std::optional<RowLayout::Triple>& places) {
    return places && std::count(places->begin(), places->end(), last) > 0;
  };
  return layout.id == last || layout.type == last || layout.label == last ||
         holds(layout.position) || holds(layout.image) || holds(layout.velocity);
}

std::size_t unsigned_length(std::string_view word) { return word.size() - word.starts_with('-'); }

// A file that is being written may stop inside a number, and one saved by hand may lack only its
// last line ending. The row above tells how long to expect the number.
bool looks_cut(std::string_view word, std::size_t length_above) {
  constexpr std::size_t kLongEnough = 6;
  return unsigned_length(word) < std::min(length_above, kLongEnough);
}

void check_motion(const Frame& frame, const LineReader& lines) {
  if (!std::isfinite(frame.time_fs.value_or(0))) lines.refuse("this frame's time is too large");
  for (std::size_t atom = 0; atom < frame.velocities.size(); ++atom) {
    const Vec3& velocity = frame.velocities[atom];
    if (dot(velocity, velocity) < kLight_A_per_fs * kLight_A_per_fs) continue;
    lines.refuse("atom {} of this frame is faster than light", frame.ids[atom]);
  }
}

}  // namespace

FrameParser::FrameParser(const Path& path, const ReadOptions& options)
    : lines_(path), need_elements_(options.need_elements), types_(options.types) {}

FrameFormat FrameParser::tell_format() {
  if (line_.starts_with("LAMMPS (")) {
    refuse(
        "this is a LAMMPS log, which holds no atoms; give a data or dump file, or measure the log "
        "with `curve`");
  }
  if (line_.starts_with("Number of particles")) {
    refuse("CFG files are not read; write the atoms with `dump custom` or `dump atom`");
  }
  if (lowercase(words_.front()) == "item:") return FrameFormat::dump;
  const bool lone_count = words_.size() == 1 && parse_integer(words_.front());
  return lone_count ? FrameFormat::xyz : FrameFormat::data;
}

std::optional<Frame> FrameParser::next_frame() {
  if (!next_words()) {
    if (frames_read_ == 0) glassforge::refuse("{}: holds no atoms", lines_.path().string());
    return {};
  }
  hold_line();
  if (!format_) format_ = tell_format();
  const std::size_t first_line = lines_.line_number();
  try {
    Frame frame = format_ == FrameFormat::dump  ? parse_dump(*this)
                  : format_ == FrameFormat::xyz ? parse_xyz(*this)
                                                : parse_data(*this);
    check_motion(frame, lines_);
    ++frames_read_;
    return frame;
  } catch (const InputError&) {
    if (frames_read_ == 0 || (!ended_ && lines_.line_was_ended())) throw;
    note(fmt::format("{}:{}: frame {} is unfinished and was left out.", lines_.path().string(),
                     first_line, frames_read_ + 1));
    ended_ = true;
    held_ = false;
    return {};
  }
}

bool FrameParser::next_line() {
  if (std::exchange(held_, false)) return true;
  // A file that is still being written may grow after its end was seen.
  const auto line = ended_ || !lines_.line_was_ended() ? std::nullopt : lines_.next();
  ended_ = !line;
  line_ = line.value_or("");
  if (lines_.line_number() == 1 && line_.find('\r') != std::string_view::npos) {
    refuse("the lines end in carriage returns alone; save the file with Unix or Windows endings");
  }
  const std::size_t mark = line_.find('#');
  comment_ = mark == std::string_view::npos ? "" : line_.substr(mark + 1);
  split_words(line_.substr(0, mark), words_);
  return !ended_;
}

bool FrameParser::next_words() {
  while (next_line()) {
    if (!words_.empty()) return true;
  }
  return false;
}

void FrameParser::expect_words(std::string_view wanted) {
  if (!next_words()) refuse("the file ends before {}", wanted);
}

double FrameParser::number(std::string_view word) const {
  const auto value = parse_number(word);
  if (value) return *value;
  refuse("{} is not a finite number{}", excerpt(word),
         word.find(',') == std::string_view::npos ? "" : "; use decimal points, and no commas");
}

std::int64_t FrameParser::integer(std::string_view word) const {
  const auto value = parse_integer(word);
  if (!value) refuse("{} is not a whole number", excerpt(word));
  return *value;
}

Vec3 FrameParser::vector(const RowLayout::Triple& places) const {
  return {number(words_[places[0]]), number(words_[places[1]]), number(words_[places[2]])};
}

std::size_t FrameParser::atom_count(std::string_view word) const {
  const std::int64_t count = integer(word);
  if (count < 1 || count > static_cast<std::int64_t>(kMostAtoms)) {
    refuse("the number of atoms is {}, but must be from 1 to {}", count, kMostAtoms);
  }
  return count;
}

std::size_t FrameParser::type(std::string_view word, std::size_t most_types) {
  const bool is_label = word.front() > '9';
  if (is_label) {
    const auto type = types_.type_of(word);
    if (type && *type < most_types) return *type;
    refuse("{} is not {}", excerpt(word),
           !find_species(word)    ? "an element's symbol or a type's number"
           : types_.given_count() ? "among --types"
                                  : "one of the types in the header");
  }
  const std::int64_t number = integer(word);
  if (number < 1 || number > static_cast<std::int64_t>(most_types)) {
    refuse("type {} is not from 1 to {}", number, most_types);
  }
  types_.extend(number);
  return number - 1;
}

double FrameParser::time_unit_fs(std::string_view units) const {
  const std::string name = lowercase(units);
  if (name != "metal" && name != "real") {
    refuse("the units are {}; only LAMMPS's metal and real units are read", excerpt(units));
  }
  return name == "metal" ? kFs_per_ps : 1;
}

void FrameParser::check_box(const Box& box) const {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (box.lengths[axis] >= kShortestEdge_A && norm(box.edge(axis)) < kFarthest_A) continue;
    refuse("the box is {:g} Å long in {}, but must be from {:g} to {:g} Å", box.lengths[axis],
           "xyz"[axis], kShortestEdge_A, kFarthest_A);
  }
}

AlignedCell FrameParser::aligned(const std::array<Vec3, 3>& edges, const Vec3& origin) const {
  try {
    AlignedCell cell = align_cell(edges);
    cell.box.origin = cell.to_box(origin);
    return cell;
  } catch (const InputError& error) {
    refuse("{}", error.what());
  }
}

void FrameParser::read_row(const RowLayout& layout, Frame& frame) {
  frame.ids.push_back(layout.id ? integer(words_[*layout.id]) : frame.size() + 1);
  const std::size_t kind = layout.type    ? type(words_[*layout.type], layout.most_types)
                           : layout.label ? type(words_[*layout.label], layout.most_types)
                                          : type("1", 1);
  frame.types.push_back(kind);
  if (layout.type && layout.label) types_.set_label(kind, words_[*layout.label]);
  if (layout.mass) {
    const double mass_amu = number(words_[*layout.mass]);
    if (mass_amu < 0) refuse("the mass {:g} is negative", mass_amu);
    types_.set_mass(kind, mass_amu);
  }

  const Vec3 given = vector(layout.position);
  const Vec3 position = layout.scaled ? frame.box.cartesian(given) : given;
  if (!(dot(position, position) < kFarthest_A * kFarthest_A)) {
    refuse("the atom lies more than {:g} Å from the origin", kFarthest_A);
  }
  frame.positions.push_back(position);
  if (layout.velocity) frame.velocities.push_back(vector(*layout.velocity) / layout.time_unit_fs);
  if (layout.image) {
    Image image;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t crossings = integer(words_[(*layout.image)[axis]]);
      // Wrapping may add as many again.
      if (std::abs(1.0 * crossings) > 1e9) refuse("the image flag {} is too large", crossings);
      image[axis] = static_cast<std::int32_t>(crossings);
    }
    frame.images.push_back(image);
  }
}

void FrameParser::read_atoms(std::size_t count, const RowLayout& layout,
                             const std::optional<AlignedCell>& cell, Frame& frame) {
  const std::size_t room = std::min(count, kAtomsReservedOnTrust);
  std::vector<std::size_t> line_numbers;
  line_numbers.reserve(room);
  frame.ids.reserve(room);
  frame.positions.reserve(room);
  std::size_t last_word_above = 0;
  for (std::size_t row = 0; row < count; ++row) {
    if (!next_words()) refuse("the file ends after {} of its {} atoms", row, count);
    if (words_.size() != layout.words) {
      refuse("atom row {} of {} should have {} values, but has {}: {}", row + 1, count,
             layout.words, words_.size(), excerpt(line_));
    }
    if (!lines_.line_was_ended() && line_.ends_with(words_.back()) && uses_last_word(layout) &&
        looks_cut(words_.back(), last_word_above)) {
      if (frames_read_ > 0) refuse("the last line is cut");
      note(fmt::format("{}:{}: the last line has no ending; check that {} was not cut short.",
                       lines_.path().string(), lines_.line_number(), excerpt(words_.back())));
    }
    last_word_above = unsigned_length(words_.back());
    read_row(layout, frame);
    line_numbers.push_back(lines_.line_number());
  }
  if (cell && !layout.scaled) {
    for (Vec3& position : frame.positions) position = cell->to_box(position);
  }
  if (cell) {
    for (Vec3& velocity : frame.velocities) velocity = cell->to_box(velocity);
  }
  if (layout.unwrapped) {
    frame.images.assign(count, {});
    wrap(frame);
  }
  sort_by_id(line_numbers, frame);
}

void FrameParser::sort_by_id(const std::vector<std::size_t>& line_numbers, Frame& frame) const {
  std::vector<std::int64_t>& ids = frame.ids;
  if (std::adjacent_find(ids.begin(), ids.end(), std::greater_equal()) == ids.end()) return;
  const std::vector<std::uint32_t> order = order_by_id(ids);
  reorder(order, ids);
  const auto twin = std::adjacent_find(ids.begin(), ids.end());
  if (twin != ids.end()) {
    const std::size_t place = twin - ids.begin();
    glassforge::refuse("{}:{}: id {} is already used on line {}", lines_.path().string(),
                       line_numbers[order[place + 1]], *twin, line_numbers[order[place]]);
  }
  reorder(order, frame.types);
  reorder(order, frame.positions);
  reorder(order, frame.velocities);
  reorder(order, frame.images);
}

void FrameParser::name_types(Frame& frame) {
  std::vector<std::string> remarks;
  try {
    frame.species = types_.resolve(frame, need_elements_, remarks);
  } catch (const InputError& error) {
    glassforge::refuse("{}: {}", lines_.path().string(), error.what());
  }
  for (const std::string& remark : remarks) note(remark);
}

void FrameParser::note(const std::string& text) {
  if (std::find(notes_.begin(), notes_.end(), text) == notes_.end()) notes_.push_back(text);
}

}  // namespace glassforge::atoms
