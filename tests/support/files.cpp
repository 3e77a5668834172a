#include "support/files.hpp"

#include <cstdlib>

#include "glassforge/core/files.hpp"

namespace glassforge::test {
namespace {

// Property tests are seeded, and no test may reach the network or the user's own cache.
const Scratch test_cache;
const int environment_is_set = setenv("RC_PARAMS", "seed=1", 0) +
                               setenv("GLASSFORGE_MIRROR", "file:///no-mirror", 1) +
                               setenv("GLASSFORGE_CACHE", test_cache.path().c_str(), 1);

}  // namespace

std::filesystem::path source_path(std::string_view relative) {
  return std::filesystem::path(GLASSFORGE_SOURCE_DIR) / relative;
}

std::filesystem::path shared_path(std::string_view relative) {
  const char* folder = std::getenv("GLASSFORGE_SHARED");
  return (folder != nullptr ? folder : source_path("../shared")) / relative;
}

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "glassforge-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("cannot make {}", name);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view content) const {
  write_file(path_ / name, content);
  return path_ / name;
}

}  // namespace glassforge::test
