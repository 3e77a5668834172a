#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "glassforge/atoms/formats/parser.hpp"
#include "glassforge/atoms/frame_files.hpp"

namespace glassforge::atoms {
namespace {

// Gathers text and hands it on in large pieces.
class FrameText {
 public:
  FrameText(const TextSink& sink, int digits) : sink_(sink), digits_(digits) {}

  template <typename... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(fmt::appender(buffer_), format, std::forward<Args>(args)...);
  }
  void word(std::string_view text) {
    buffer_.append(text);
    buffer_.push_back(' ');
  }
  void integer(std::int64_t value) {
    const fmt::format_int text(value);
    word({text.data(), text.size()});
  }
  void number(double value) {
    std::array<char, 32> text;
    char* const last = text.data() + text.size();
    const auto written =
        digits_ == 0 ? std::to_chars(text.data(), last, value)
                     : std::to_chars(text.data(), last, value, std::chars_format::general, digits_);
    word({text.data(), written.ptr});
  }
  void vector(const Vec3& value) {
    for (std::size_t axis = 0; axis < 3; ++axis) number(value[axis]);
  }
  void image(const Image& value) {
    for (const int crossings : value) integer(crossings);
  }
  void end_row() {
    buffer_[buffer_.size() - 1] = '\n';
    if (buffer_.size() > (1 << 16)) flush();
  }
  void flush() {
    sink_({buffer_.data(), buffer_.size()});
    buffer_.clear();
  }

 private:
  const TextSink& sink_;
  int digits_;
  fmt::memory_buffer buffer_;
};

bool has_all_elements(const Frame& frame) {
  return std::none_of(frame.species.begin(), frame.species.end(),
                      [](const Species& species) { return species.symbol.empty(); });
}

bool has_all_masses(const Frame& frame) {
  return std::all_of(frame.species.begin(), frame.species.end(),
                     [](const Species& species) { return species.mass_amu > 0; });
}

// LAMMPS refuses a tilt of more than half an edge; this box tiles space in the same way.
Box with_small_tilts(Box box) {
  const auto excess = [](double tilt, double length) {
    return std::abs(tilt) > length / 2 ? std::rint(tilt / length) : 0;
  };
  if (!box.is_periodic()) return box;
  const double b_edges = excess(box.yz, box.lengths.y);
  box.yz -= b_edges * box.lengths.y;
  box.xz -= b_edges * box.xy;
  box.xz -= excess(box.xz, box.lengths.x) * box.lengths.x;
  box.xy -= excess(box.xy, box.lengths.x) * box.lengths.x;
  return box;
}

void write_data_header(const Frame& frame, FrameText& text) {
  const Box& box = frame.box;
  text.print("LAMMPS data file written by glassforge");
  if (frame.step) text.print(", timestep = {}", *frame.step);
  text.print(", units = metal\n\n{} atoms\n{} atom types\n\n", frame.size(), frame.species.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    text.print("{0} {1} {2}lo {2}hi\n", box.origin[axis], box.origin[axis] + box.lengths[axis],
               "xyz"[axis]);
  }
  if (box.is_triclinic()) text.print("{} {} {} xy xz yz\n", box.xy, box.xz, box.yz);
  if (!has_all_masses(frame)) return;
  text.print("\nMasses\n\n");
  for (std::size_t type = 0; type < frame.species.size(); ++type) {
    const auto& [symbol, mass_amu] = frame.species[type];
    text.print("{} {}{}{}\n", type + 1, mass_amu, symbol.empty() ? "" : " # ", symbol);
  }
}

void write_data(const Frame& frame, FrameText& text) {
  if (const Box box = with_small_tilts(frame.box); box != frame.box) {
    Frame upright = frame;
    for (std::size_t atom = 0; atom < frame.images.size(); ++atom) {
      upright.positions[atom] += frame.box.translation(std::exchange(upright.images[atom], {}));
    }
    upright.box = box;
    wrap(upright);
    return write_data(upright, text);
  }
  write_data_header(frame, text);
  text.print("\nAtoms # atomic\n\n");
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    text.integer(frame.ids[atom]);
    text.integer(frame.types[atom] + 1);
    text.vector(frame.positions[atom]);
    if (!frame.images.empty()) text.image(frame.images[atom]);
    text.end_row();
  }
  if (!frame.velocities.empty()) text.print("\nVelocities\n\n");
  for (std::size_t atom = 0; atom < frame.velocities.size(); ++atom) {
    text.integer(frame.ids[atom]);
    text.vector(frame.velocities[atom] * kFs_per_ps);
    text.end_row();
  }
}

void write_dump_box(const Box& box, FrameText& text) {
  text.print("ITEM: BOX BOUNDS{}", box.is_triclinic() ? " xy xz yz" : "");
  for (const bool periodic : box.periodic) text.print(" {}", periodic ? "pp" : "ff");
  const auto [low, high] = box.bounds();
  const Vec3 tilts = {box.xy, box.xz, box.yz};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    text.print("\n{} {}", low[axis], high[axis]);
    if (box.is_triclinic()) text.print(" {}", tilts[axis]);
  }
}

void write_dump(const Frame& frame, const WriteOptions& options, FrameText& text) {
  const bool elements = !options.bare && has_all_elements(frame);
  const bool images = !options.bare && !frame.images.empty();
  const bool velocities = !options.bare && !frame.velocities.empty();
  if (frame.time_fs && !options.bare) text.print("ITEM: TIME\n{}\n", *frame.time_fs / kFs_per_ps);
  text.print("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\n", frame.step.value_or(0),
             frame.size());
  write_dump_box(frame.box, text);
  text.print("\nITEM: ATOMS id type{} x y z{}{}", elements ? " element" : "",
             images ? " ix iy iz" : "", velocities ? " vx vy vz" : "");
  for (const AtomColumn& column : options.columns) text.print(" {}", column.name);
  text.print("\n");
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    text.integer(frame.ids[atom]);
    text.integer(frame.types[atom] + 1);
    if (elements) text.word(frame.species[frame.types[atom]].symbol);
    text.vector(frame.positions[atom]);
    if (images) text.image(frame.images[atom]);
    if (velocities) text.vector(frame.velocities[atom] * kFs_per_ps);
    for (const AtomColumn& column : options.columns) text.number(column.values[atom]);
    text.end_row();
  }
}

void write_xyz(const Frame& frame, const WriteOptions& options, FrameText& text) {
  const Box& box = frame.box;
  const bool elements = has_all_elements(frame);
  const bool momenta = !frame.velocities.empty() && has_all_masses(frame);
  text.print("{}\nLattice=\"{} 0 0 {} {} 0 {} {} {}\"", frame.size(), box.lengths.x, box.xy,
             box.lengths.y, box.xz, box.yz, box.lengths.z);
  if (box.origin != Vec3{}) {
    text.print(" Origin=\"{} {} {}\"", box.origin.x, box.origin.y, box.origin.z);
  }
  text.print(" Properties={}:pos:R:3:id:I:1{}", elements ? "species:S:1" : "type:I:1",
             momenta ? ":masses:R:1:momenta:R:3" : "");
  for (const AtomColumn& column : options.columns) text.print(":{}:R:1", column.name);
  if (frame.step) text.print(" Step={}", *frame.step);
  if (frame.time_fs) text.print(" Time={}", *frame.time_fs);
  const auto flag = [&](std::size_t axis) { return box.periodic[axis] ? 'T' : 'F'; };
  text.print(" pbc=\"{} {} {}\"\n", flag(0), flag(1), flag(2));
  for (std::size_t atom = 0; atom < frame.size(); ++atom) {
    const Species& species = frame.species[frame.types[atom]];
    elements ? text.word(species.symbol) : text.integer(frame.types[atom] + 1);
    text.vector(frame.positions[atom]);
    text.integer(frame.ids[atom]);
    if (momenta) {
      text.number(species.mass_amu);
      text.vector(frame.velocities[atom] * (species.mass_amu * kFs_per_ase_time));
    }
    for (const AtomColumn& column : options.columns) text.number(column.values[atom]);
    text.end_row();
  }
}

}  // namespace

void write_frame(const Frame& frame, FrameFormat format, const TextSink& sink,
                 const WriteOptions& options) {
  constexpr int kAllDigits = 17;
  FrameText text(sink, std::min(options.digits, kAllDigits));
  if (format == FrameFormat::data) write_data(frame, text);
  if (format == FrameFormat::dump) write_dump(frame, options, text);
  if (format == FrameFormat::xyz) write_xyz(frame, options, text);
  text.flush();
}

}  // namespace glassforge::atoms
