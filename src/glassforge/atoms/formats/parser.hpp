#pragma once

// What the readers of all formats share: lines, numbers, rows of atoms and their types.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/atoms/formats/type_table.hpp"
#include "glassforge/atoms/frame_files.hpp"

namespace glassforge::atoms {

inline constexpr double kFs_per_ps = 1000;
/// ASE measures time in Å sqrt(amu / eV).
inline constexpr double kFs_per_ase_time = 10.180505671156725;

/// Which word of an atom's row holds what.
struct RowLayout {
  using Triple = std::array<std::size_t, 3>;

  std::size_t words = 0;
  std::optional<std::size_t> id, type, label, mass;
  Triple position{};
  std::optional<Triple> image, velocity;
  bool scaled = false;
  bool unwrapped = false;
  /// Velocities are per so many fs.
  double time_unit_fs = kFs_per_ps;
  std::size_t most_types = kMostTypes;

  static Triple from(std::size_t first) { return {first, first + 1, first + 2}; }
};

class FrameParser {
 public:
  FrameParser(const Path& path, const ReadOptions& options);

  std::optional<Frame> next_frame();
  const std::vector<std::string>& notes() const { return notes_; }
  const LineReader& lines() const { return lines_; }
  TypeTable& types() { return types_; }

  /// Moves to the next line, whatever it holds; false at the end of the file.
  bool next_line();
  /// Moves to the next line with words outside a comment.
  bool next_words();
  /// As next_words(), but the file may not end here.
  void expect_words(std::string_view wanted);
  /// Makes the next move stay on this line.
  void hold_line() { held_ = true; }

  std::string_view line() const { return line_; }
  std::string_view comment() const { return comment_; }
  const std::vector<std::string_view>& words() const { return words_; }

  double number(std::string_view word) const;
  std::int64_t integer(std::string_view word) const;
  Vec3 vector(const RowLayout::Triple& places) const;
  std::size_t atom_count(std::string_view word) const;
  /// From 0. The word is a number from 1 or a label.
  std::size_t type(std::string_view word, std::size_t most_types);
  /// The fs in a LAMMPS unit of time. Units without Å for lengths are refused.
  double time_unit_fs(std::string_view units) const;
  void check_box(const Box& box) const;
  AlignedCell aligned(const std::array<Vec3, 3>& edges, const Vec3& origin) const;

  /// Reads rows into a frame that has its box, and sorts them by id. With a cell, they are in
  /// that cell's orientation.
  void read_atoms(std::size_t count, const RowLayout& layout,
                  const std::optional<AlignedCell>& cell, Frame& frame);
  /// Sets the frame's species from all that has been read.
  void name_types(Frame& frame);
  void note(const std::string& text);

  template <typename... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) const {
    lines_.refuse(message, std::forward<Args>(args)...);
  }

 private:
  void read_row(const RowLayout& layout, Frame& frame);
  void sort_by_id(const std::vector<std::size_t>& line_numbers, Frame& frame) const;
  FrameFormat tell_format();

  LineReader lines_;
  bool need_elements_;
  TypeTable types_;
  std::optional<FrameFormat> format_;
  std::string_view line_, comment_;
  std::vector<std::string_view> words_;
  bool held_ = false;
  bool ended_ = false;
  std::size_t frames_read_ = 0;
  std::vector<std::string> notes_;

 public:
  /// A dump states its units once, before its first frame.
  double dump_time_unit_fs = kFs_per_ps;
};

// Each starts on a held line.
Frame parse_data(FrameParser& parser);
Frame parse_dump(FrameParser& parser);
Frame parse_xyz(FrameParser& parser);

}  // namespace glassforge::atoms
