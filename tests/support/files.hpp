#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string_view>

#include "glassforge/core/error.hpp"

namespace glassforge::test {

/// A path in the checkout, such as "tests/data/glass.data".
std::filesystem::path source_path(std::string_view relative);

/// A path in the folder of public data: $GLASSFORGE_SHARED, or ../shared beside the checkout.
std::filesystem::path shared_path(std::string_view relative);

/// An empty folder that is removed with this object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace glassforge::test

#define SKIP_WITHOUT_SHARED_DATA()                                       \
  if (!std::filesystem::exists(::glassforge::test::shared_path("data"))) \
  GTEST_SKIP() << "the folder of public data is absent"

/// The statement throws an InputError whose message holds `text`.
#define EXPECT_REFUSED(statement, text)   \
  EXPECT_THAT([&] { (void)(statement); }, \
              ::testing::ThrowsMessage<::glassforge::InputError>(::testing::HasSubstr(text)))
