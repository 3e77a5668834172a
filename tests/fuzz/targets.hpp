#pragma once

// One function for each of our parsers, shared by the fuzzer and by the test that replays inputs/.

#include <span>
#include <string_view>

namespace glassforge::fuzz {

struct Target {
  std::string_view name;
  /// Reads the bytes and uses what was read. It may throw Error; any other exception is a fault.
  void (*read)(std::string_view bytes);
};

std::span<const Target> targets();

}  // namespace glassforge::fuzz
