#pragma once

// LAMMPS data and dump files and extended XYZ, plain or gzipped.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "glassforge/atoms/frame.hpp"
#include "glassforge/core/files.hpp"
#include "glassforge/core/table_output.hpp"

namespace glassforge::atoms {

struct ReadOptions {
  /// The elements of types 1, 2, ... Otherwise they come from the file's symbols or masses.
  std::vector<std::string> types;
  /// Refuse a file that leaves a type's element unknown.
  bool need_elements = true;
};

class FrameParser;

/// Streams the frames of a file, whose format is told from its content.
class FrameReader {
 public:
  explicit FrameReader(const Path& path, const ReadOptions& options = {});
  ~FrameReader();

  /// Nothing after the last complete frame. A file without one is refused.
  std::optional<Frame> next();

  /// What the user should know, such as that an unfinished last frame was left out.
  const std::vector<std::string>& notes() const;
  /// From 0 to 1, for progress.
  double fraction_read() const;

 private:
  std::unique_ptr<FrameParser> parser_;
};

/// The last complete frame of the file.
Frame read_frame(const Path& path, const ReadOptions& options = {});

enum class FrameFormat { data, dump, xyz };

/// By the ending, before any .gz: .data, .lmp and .lammps; .dump and .lammpstrj; .xyz and .extxyz.
/// Any other is refused.
FrameFormat format_for(const Path& path);

/// One more value an atom, for a dump or an XYZ file.
struct AtomColumn {
  std::string name;
  std::span<const double> values;
};

struct WriteOptions {
  std::vector<AtomColumn> columns;
  /// A dump holds `id type x y z` and `columns` alone: no elements, images or velocities.
  bool bare = false;
  /// Significant digits of per-atom values; 0 keeps every bit.
  int digits = 0;
};

/// The text of one frame. That of dumps and XYZ files may follow earlier frames in one file.
void write_frame(const Frame& frame, FrameFormat format, const TextSink& sink,
                 const WriteOptions& options = {});

/// A whole file of one frame, in the format that its name asks for.
void write_frame(const Frame& frame, const Path& path, const WriteOptions& options = {});

}  // namespace glassforge::atoms
