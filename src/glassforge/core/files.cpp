#include "glassforge/core/files.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "glassforge/core/limits.hpp"

namespace glassforge {
namespace {

constexpr std::size_t kReadChunkBytes = 1 << 18;
constexpr std::string_view kLockName = ".lock";
constexpr std::string_view kDraftMark = ".draft-";

GzipHandle open_for_reading(const Path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    refuse("{}: is a folder, not a file", path.string());
  }
  GzipHandle file(gzopen(path.c_str(), "rbe"));
  if (!file) refuse("{}: cannot be read: {}", path.string(), std::strerror(errno));
  gzbuffer(file.get(), 1 << 16);
  return file;
}

// Returns false at the end of the file.
bool append_chunk(gzFile file, const Path& path, std::string& bytes) {
  const std::size_t held = bytes.size();
  bytes.resize(held + kReadChunkBytes);
  const int count = gzread(file, bytes.data() + held, kReadChunkBytes);
  if (count < 0) refuse("{}: cannot be read: the file is damaged", path.string());
  bytes.resize(held + count);
  // A pipe has no offset.
  const auto packed = gzoffset(file);
  if (packed > 0 && static_cast<std::size_t>(gztell(file)) > most_unpacked_bytes(packed)) {
    refuse("{}: unpacks to more than the limit of {} times its size; unpack it first",
           path.string(), kMostPackingRatio);
  }
  return count > 0;
}

bool gzip_stream_was_cut(gzFile file) {
  int status = Z_OK;
  gzerror(file, &status);
  return status == Z_BUF_ERROR;
}

[[noreturn]] void fail_to_write(const Path& path) {
  const int cause = errno;
  const std::string message =
      fmt::format("{}: cannot be written: {}", path.string(), std::strerror(cause));
  if (cause == EACCES || cause == ENOENT || cause == ENOTDIR || cause == EISDIR || cause == EROFS) {
    throw InputError(message);
  }
  throw Error(message);
}

/// In the name of each draft that this machine writes, before the writer's process number.
std::string own_draft_mark() {
  std::array<char, 64> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("{}{}-", kDraftMark, host.data());
}

// Only this machine can tell whether the writer of a draft still lives.
void remove_drafts_of_killed_runs(const Path& folder, const std::string& mark) {
  std::error_code unlisted;
  for (const auto& entry : std::filesystem::directory_iterator(folder / ".", unlisted)) {
    const std::string name = entry.path().filename();
    const std::size_t at = name.rfind(mark);
    if (!name.starts_with('.') || at == std::string::npos) continue;
    char* end = nullptr;
    const auto writer = static_cast<pid_t>(std::strtol(&name[at + mark.size()], &end, 10));
    if (writer > 0 && *end == '.' && kill(writer, 0) != 0 && errno == ESRCH) {
      unlink(entry.path().c_str());
    }
  }
}

struct flock whole_file_lock() {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET};
}

}  // namespace

void GzipCloser::operator()(gzFile_s* file) const { gzclose(file); }

std::string read_file(const Path& path, std::size_t limit_bytes) {
  const GzipHandle file = open_for_reading(path);
  std::string bytes;
  std::error_code no_size;
  const auto stored_bytes = std::filesystem::file_size(path, no_size);
  bool too_large = !no_size && stored_bytes > limit_bytes;
  if (!no_size && !too_large) bytes.reserve(stored_bytes + kReadChunkBytes);
  while (!too_large && append_chunk(file.get(), path, bytes))
    too_large = bytes.size() > limit_bytes;
  if (too_large) refuse("{}: is larger than the limit of {} MB", path.string(), limit_bytes >> 20);
  if (gzip_stream_was_cut(file.get())) refuse("{}: the gzipped file is cut short", path.string());
  return bytes;
}

LineReader::LineReader(Path path) : path_(std::move(path)), file_(open_for_reading(path_)) {
  refill();
  if (buffer_.starts_with("\xEF\xBB\xBF")) unread_ = 3;
  if (std::string_view(buffer_).substr(0, 256).find('\0') != std::string_view::npos) {
    glassforge::refuse(
        "{}: is not UTF-8 text; save it as UTF-8, or have LAMMPS write text with write_data or a "
        "text dump in place of a restart file or a binary dump",
        path_.string());
  }
}

double LineReader::fraction_read() const {
  std::error_code no_size;
  const auto stored_bytes = std::filesystem::file_size(path_, no_size);
  return no_size || stored_bytes == 0 ? 0 : 1.0 * gzoffset(file_.get()) / stored_bytes;
}

bool LineReader::refill() {
  buffer_.erase(0, unread_);
  unread_ = 0;
  if (buffer_.size() > kLongestLineBytes) {
    refuse("the next line is longer than the limit of {} MB", kLongestLineBytes >> 20);
  }
  return append_chunk(file_.get(), path_, buffer_);
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = buffer_.find('\n', unread_);
  while (end == std::string::npos) {
    const std::size_t searched = buffer_.size() - unread_;
    if (!refill()) break;
    end = buffer_.find('\n', searched);
  }
  if (end == std::string::npos && unread_ == buffer_.size()) return {};
  line_was_ended_ = end != std::string::npos;
  std::string_view line = std::string_view(buffer_).substr(unread_, end - unread_);
  unread_ = line_was_ended_ ? end + 1 : buffer_.size();
  ++line_number_;
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

OutputFile::OutputFile(Path path) : path_(std::move(path)) {
  static std::atomic<unsigned> drafts;
  std::error_code reported_by_open;
  std::filesystem::create_directories(path_.parent_path(), reported_by_open);
  const std::string mark = own_draft_mark();
  remove_drafts_of_killed_runs(path_.parent_path(), mark);
  draft_ = path_.parent_path() /
           fmt::format(".{}{}{}.{}", path_.filename().string(), mark, getpid(), drafts++);
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_to_write(path_);
  // zlib closes its own descriptor; ours stays open for fsync. "T" writes without compression.
  file_.reset(
      gzdopen(fcntl(descriptor_, F_DUPFD_CLOEXEC, 0), path_.extension() == ".gz" ? "wb1" : "wbT"));
}

OutputFile::~OutputFile() {
  file_.reset();
  close(descriptor_);
  unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && gzfwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    fail_to_write(path_);
  }
}

void OutputFile::commit() {
  if (gzclose(file_.release()) != Z_OK || fsync(descriptor_) != 0 ||
      rename(draft_.c_str(), path_.c_str()) != 0) {
    fail_to_write(path_);
  }
}

void write_file(const Path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

FolderLock::FolderLock(const Path& folder) {
  std::error_code reported_by_open;
  std::filesystem::create_directories(folder, reported_by_open);
  descriptor_ = open((folder / kLockName).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_to_write(folder);
  // Open-file locks hold between threads and across NFS.
  auto lock = whole_file_lock();
  if (fcntl(descriptor_, F_OFD_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES)) {
    close(descriptor_);
    refuse("{}: another run is using this folder; wait for it or choose another", folder.string());
  }
  // Drafts of a run that was killed on another node. This machine's go as the next file is written.
  const std::string own_mark = own_draft_mark();
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') && name.find(kDraftMark) != std::string::npos &&
        name.find(own_mark) == std::string::npos) {
      unlink(entry.path().c_str());
    }
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

bool FolderLock::is_held(const Path& folder) {
  const int descriptor = open((folder / kLockName).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  auto lock = whole_file_lock();
  const bool held = fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  close(descriptor);
  return held;
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace glassforge
