#pragma once

#include "glassforge/core/files.hpp"

namespace glassforge {

/// Holds the name of a result for this run alone, from before the work until the file is written.
/// The claim dies with the process.
class FileClaim {
 public:
  /// Refuses a file that exists unless `overwrite`, and in any case a folder, an unwritable place
  /// and a name that another run holds.
  FileClaim(const Path& path, bool overwrite);
  ~FileClaim();
  FileClaim(const FileClaim&) = delete;
  FileClaim& operator=(const FileClaim&) = delete;

 private:
  explicit FileClaim(const Path& path);

  Path lock_;
  int descriptor_ = -1;
};

}  // namespace glassforge
