#include "glassforge/core/download.hpp"

#include <curl/curl.h>

#include <array>
#include <cstdlib>
#include <cstring>

namespace glassforge {
namespace {

constexpr std::size_t kLargestDownloadBytes = 256 << 20;

std::optional<std::string> environment_value(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == 0) return {};
  return value;
}

std::string address_of(const RemoteFile& file) {
  std::string path;
  for (const char c : file.path) path += c == ' ' ? std::string("%20") : std::string(1, c);
  return fmt::format(
      "{}/{}/{}/{}",
      environment_value("GLASSFORGE_MIRROR").value_or("https://raw.githubusercontent.com"),
      file.repository, file.commit, path);
}

std::size_t collect_bytes(char* data, std::size_t /*one*/, std::size_t count, void* target) {
  auto& bytes = *static_cast<std::string*>(target);
  if (bytes.size() + count > kLargestDownloadBytes) return 0;
  bytes.append(data, count);
  return count;
}

int abort_if_stopped(void* monitor, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return static_cast<Monitor*>(monitor)->stop_requested() ? 1 : 0;
}

std::string transfer(const std::string& address, Monitor& monitor) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(),
                                                                 curl_easy_cleanup);
  std::string bytes;
  std::array<char, CURL_ERROR_SIZE> cause{};
  curl_easy_setopt(curl.get(), CURLOPT_URL, address.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_CONNECTTIMEOUT, 20L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_LIMIT, 100L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_TIME, 30L);
  curl_easy_setopt(curl.get(), CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, collect_bytes);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &bytes);
  curl_easy_setopt(curl.get(), CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl.get(), CURLOPT_XFERINFOFUNCTION, abort_if_stopped);
  curl_easy_setopt(curl.get(), CURLOPT_XFERINFODATA, &monitor);
  // A wheel's own libcurl may look for certificates where this system has none.
  if (const auto certificates = environment_value("SSL_CERT_FILE")) {
    curl_easy_setopt(curl.get(), CURLOPT_CAINFO, certificates->c_str());
  }
  const CURLcode status = curl_easy_perform(curl.get());
  if (status == CURLE_ABORTED_BY_CALLBACK) throw Interrupted();
  if (status != CURLE_OK) {
    fail("cannot download {}: {}. Try again, or give a local copy with `data fetch --from DIR`",
         address, cause[0] != 0 ? cause.data() : curl_easy_strerror(status));
  }
  return bytes;
}

Path store_in_cache(const RemoteFile& file, std::string_view bytes) {
  Path path = cache_folder() / file.name;
  write_file(path, bytes);
  return path;
}

}  // namespace

Path cache_folder() {
  if (const auto own = environment_value("GLASSFORGE_CACHE")) return *own;
  if (const auto caches = environment_value("XDG_CACHE_HOME")) return Path(*caches) / "glassforge";
  return Path(environment_value("HOME").value_or(".")) / ".cache" / "glassforge";
}

std::optional<Path> find_cached(const RemoteFile& file) {
  Path path = cache_folder() / file.name;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  if (sha256(read_file(path)) != file.sha256) return {};
  return path;
}

Path download(const RemoteFile& file, Monitor& monitor) {
  if (auto cached = find_cached(file)) return *cached;
  const std::string address = address_of(file);
  monitor.message(fmt::format("Downloading {} ({})", file.name, file.credit));
  const std::string bytes = transfer(address, monitor);
  if (sha256(bytes) != file.sha256) {
    fail("{} arrived with the wrong checksum and was not kept. Try again", address);
  }
  return store_in_cache(file, bytes);
}

Path copy_to_cache(const RemoteFile& file, const Path& folder) {
  if (!std::filesystem::is_directory(folder)) refuse("{}: is not a folder", folder.string());
  const Path name = Path(file.name).filename();
  std::optional<Path> other_version;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(
           folder, std::filesystem::directory_options::skip_permission_denied)) {
    if (entry.path().filename() != name || !entry.is_regular_file()) continue;
    const std::string bytes = read_file(entry.path());
    if (sha256(bytes) == file.sha256) return store_in_cache(file, bytes);
    other_version = entry.path();
  }
  if (other_version) {
    refuse("{}: has the wrong checksum; take an unchanged copy from {}", other_version->string(),
           address_of(file));
  }
  refuse("{}: holds no '{}'; it comes from {}", folder.string(), name.string(), address_of(file));
}

}  // namespace glassforge
