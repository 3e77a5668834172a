// libFuzzer's entry point. GLASSFORGE_FUZZ_TARGET names the target; tools/fuzz.sh sets it.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "fuzz/targets.hpp"
#include "glassforge/core/error.hpp"
#include "glassforge/core/random.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

const glassforge::fuzz::Target& chosen_target() {
  const char* name = std::getenv("GLASSFORGE_FUZZ_TARGET");
  for (const auto& target : glassforge::fuzz::targets()) {
    if (name != nullptr && target.name == name) return target;
  }
  glassforge::fail("set GLASSFORGE_FUZZ_TARGET to the name of a folder in tests/fuzz/inputs");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto& target = chosen_target();
  try {
    target.read({reinterpret_cast<const char*>(data), size});
  } catch (const glassforge::Error&) {
    return 0;
  }
  return 0;
}

/// Changes of single bytes seldom make an extreme number, so one change in three puts one in.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  constexpr std::array kExtremes = {"0",      "-1",         "1e-320",      "1e-30",
                                    "1e-9",   "1e3",        "1e6",         "9e8",
                                    "1e12",   "1e30",       "1e200",       "1e308",
                                    "-1e308", "2147483647", "-2147483648", "9223372036854775807",
                                    "nan"};
  constexpr const char* kNumberSigns = "0123456789.-";
  glassforge::Random random(seed, "mutation");
  std::string text(data, data + size);
  const std::size_t digit = text.find_first_of("0123456789", random.below(size + 1));
  if (digit == std::string::npos || random.below(3) > 0) return LLVMFuzzerMutate(data, size, most);
  const std::size_t start = text.find_last_not_of(kNumberSigns, digit) + 1;
  text.replace(start, text.find_first_not_of(kNumberSigns, digit) - start,
               kExtremes[random.below(kExtremes.size())]);
  return std::copy_n(text.begin(), std::min(text.size(), most), data) - data;
}
