#include "glassforge/lab/trajectory.hpp"

#include <unistd.h>

#include <cstring>

#include "glassforge/atoms/frame_files.hpp"

namespace glassforge::lab {

Trajectory::Trajectory(Path path, std::uintmax_t bytes) : path_(std::move(path)) {
  const Path draft = draft_of(path_);
  std::error_code absent;
  // A run that stopped among its last writes had already given the file its name.
  if (bytes > 0) std::filesystem::rename(path_, draft, absent);
  file_.reset(std::fopen(draft.c_str(), "abe"));
  if (!file_) fail_to_write();
  if (std::filesystem::file_size(draft) < bytes) {
    refuse(
        "{}: has lost frames since the last checkpoint; restore it, or pass --overwrite to "
        "start again",
        draft.string());
  }
  std::filesystem::resize_file(draft, bytes);
}

void Trajectory::append(const atoms::Frame& frame) {
  const auto write = [&](std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) fail_to_write();
  };
  atoms::write_frame(frame, atoms::FrameFormat::dump, write, {.digits = 8});
}

std::uintmax_t Trajectory::sync() {
  if (std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) fail_to_write();
  return std::filesystem::file_size(draft_of(path_));
}

void Trajectory::finish() {
  sync();
  std::filesystem::rename(draft_of(path_), path_);
}

void Trajectory::fail_to_write() const {
  const char* cause = std::strerror(errno);
  fail("{}: cannot be written: {}", draft_of(path_).string(), cause);
}

}  // namespace glassforge::lab
