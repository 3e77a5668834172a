#include "glassforge/md/cpu/instruction_set.hpp"

#include <hwy/targets.h>

#include <cstdlib>
#include <string_view>

#include "glassforge/core/error.hpp"

namespace glassforge::md::cpu {
namespace {

/// Highway gives better instruction sets lower bits.
std::int64_t targets_wider_than(std::string_view name) {
  if (name == "avx512") return 0;
  if (name == "avx2") return HWY_AVX2 - 1;
  if (name == "sse4") return HWY_SSE4 - 1;
  if (name == "scalar") return HWY_EMU128 - 1;
  refuse("GLASSFORGE_SIMD is '{}'; use avx512, avx2, sse4 or scalar", name);
}

}  // namespace

InstructionSetLimit::InstructionSetLimit() {
  static std::mutex mutex;
  const char* name = std::getenv("GLASSFORGE_SIMD");
  if (name == nullptr || *name == 0) return;
  lock_ = std::unique_lock(mutex);
  hwy::DisableTargets(targets_wider_than(name));
}

InstructionSetLimit::~InstructionSetLimit() {
  if (lock_) hwy::DisableTargets(0);
}

}  // namespace glassforge::md::cpu
