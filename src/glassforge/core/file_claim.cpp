#include "glassforge/core/file_claim.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace glassforge {

// The name is checked under the lock, or a run that ends meanwhile could still be overwritten.
FileClaim::FileClaim(const Path& path, bool overwrite) : FileClaim(path) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
    refuse("{}: is a folder or a device; give the name of a file", path.string());
  }
  if (std::filesystem::exists(status) && !overwrite) {
    refuse("{}: already exists; choose another name or pass --overwrite", path.string());
  }
  // An unwritable place is found now, not after the work.
  const OutputFile trial(path);
}

FileClaim::FileClaim(const Path& path)
    : lock_(path.parent_path() / fmt::format(".{}.lock", path.filename().string())) {
  std::error_code reported_by_check;
  std::filesystem::create_directories(path.parent_path(), reported_by_check);
  while ((descriptor_ = open(lock_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) >= 0) {
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(descriptor_);
      refuse("{}: another run is writing this file; wait for it or choose another name",
             path.string());
    }
    // The last holder may have removed the lock's file since it was opened.
    struct stat status {};
    if (fstat(descriptor_, &status) != 0 || status.st_nlink > 0) return;
    close(descriptor_);
  }
}

FileClaim::~FileClaim() {
  if (descriptor_ < 0) return;
  unlink(lock_.c_str());
  close(descriptor_);
}

}  // namespace glassforge
