#include "fuzz/targets.hpp"
#include "glassforge/core/files.hpp"
#include "support/files.hpp"

namespace glassforge::fuzz {
namespace {

TEST(FuzzInputs, AreReadUnlessNamedRefused) {
  for (const Target& target : targets()) {
    std::size_t read = 0;
    const Path folder = test::source_path("tests/fuzz/inputs") / target.name;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      SCOPED_TRACE(entry.path().string());
      const std::string bytes = read_file(entry.path());
      if (entry.path().filename().string().starts_with("refused-")) {
        EXPECT_THROW(target.read(bytes), InputError);
      } else {
        EXPECT_NO_THROW(target.read(bytes));
        ++read;
      }
    }
    EXPECT_GT(read, 0) << target.name << " has no seed";
  }
}

}  // namespace
}  // namespace glassforge::fuzz
