#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>

#include "glassforge/atoms/frame.hpp"
#include "glassforge/core/files.hpp"

namespace glassforge::lab {

/// A dump that grows as NAME.part, frame by frame, and takes its own name when it is whole.
class Trajectory {
 public:
  /// Keeps the first `bytes` of an earlier attempt: those that a checkpoint vouches for.
  Trajectory(Path path, std::uintmax_t bytes);

  void append(const atoms::Frame& frame);
  /// Makes all frames so far durable, and returns their size.
  std::uintmax_t sync();
  void finish();

  static Path draft_of(const Path& path) { return path.string() + ".part"; }

 private:
  [[noreturn]] void fail_to_write() const;

  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  Path path_;
  std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace glassforge::lab
