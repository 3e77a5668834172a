#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "glassforge/core/error.hpp"

struct gzFile_s;

namespace glassforge {

using Path = std::filesystem::path;

struct GzipCloser {
  void operator()(gzFile_s* file) const;
};
using GzipHandle = std::unique_ptr<gzFile_s, GzipCloser>;

/// The file's bytes, unpacked if it is gzipped. A file past the limit is refused.
std::string read_file(const Path& path, std::size_t limit_bytes = std::size_t{1} << 30);

/// Streams the lines of a plain or gzipped file, without line endings or a byte-order mark.
class LineReader {
 public:
  explicit LineReader(Path path);

  /// The next line, valid until the next call; nothing at the end of the file.
  std::optional<std::string_view> next();

  const Path& path() const { return path_; }
  /// Of the line last returned, from 1.
  std::size_t line_number() const { return line_number_; }
  /// False if the last line stopped without a line ending, as in a file still being written.
  bool line_was_ended() const { return line_was_ended_; }
  /// Of the bytes on disk, for progress; 0 for a pipe.
  double fraction_read() const;

  /// Throws "path:line: message".
  template <typename... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) const {
    glassforge::refuse("{}:{}: {}", path_.string(), line_number_,
                       fmt::format(message, std::forward<Args>(args)...));
  }

 private:
  bool refill();

  Path path_;
  GzipHandle file_;
  std::string buffer_;
  std::size_t unread_ = 0;
  std::size_t line_number_ = 0;
  bool line_was_ended_ = true;
};

/// A file that appears under its name whole, on commit(), or not at all. A name that ends in .gz
/// is gzipped. Missing folders are made.
class OutputFile {
 public:
  explicit OutputFile(Path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  Path path_;
  Path draft_;
  int descriptor_ = -1;
  GzipHandle file_;
};

void write_file(const Path& path, std::string_view bytes);

/// Holds a folder, made if missing, for this run alone. The lock dies with the process.
class FolderLock {
 public:
  /// Refuses a folder that another run holds.
  explicit FolderLock(const Path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  static bool is_held(const Path& folder);

 private:
  int descriptor_;
};

/// In lower-case hexadecimal.
std::string sha256(std::string_view bytes);

}  // namespace glassforge
