#pragma once

#include <mutex>

namespace glassforge::md::cpu {

/// While it lives, kernels are chosen from instruction sets no wider than $GLASSFORGE_SIMD:
/// avx512, avx2, sse4 or scalar. Does nothing if that is unset or empty.
class InstructionSetLimit {
 public:
  InstructionSetLimit();
  ~InstructionSetLimit();
  InstructionSetLimit(const InstructionSetLimit&) = delete;
  InstructionSetLimit& operator=(const InstructionSetLimit&) = delete;

 private:
  std::unique_lock<std::mutex> lock_;
};

}  // namespace glassforge::md::cpu
