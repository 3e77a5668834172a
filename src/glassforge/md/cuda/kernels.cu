// The only file that needs nvcc. It must not include fmt, which nvcc does not compile.

#include <cuda_runtime.h>

#include <array>
#include <utility>

#include "glassforge/md/cuda/kernels.hpp"

namespace glassforge::md::cuda {
namespace {

constexpr std::uint32_t kWarpThreads = 32;
constexpr std::uint32_t kWarps = kBlockThreads / kWarpThreads;
constexpr std::size_t kSumParts = std::tuple_size_v<AtomSums>;

/// See block.hpp.
struct CudaBlock {
  std::uint32_t index;

  template <typename T>
  GLASSFORGE_DEVICE T* shared() const {
    extern __shared__ uint4 shared_memory[];
    return reinterpret_cast<T*>(shared_memory);
  }

  template <typename Work>
  GLASSFORGE_DEVICE void each(const Work& work) const {
    work(threadIdx.x);
    __syncthreads();
  }

  template <typename Work>
  GLASSFORGE_DEVICE void last(const Work& work) const {
    work(threadIdx.x);
  }

  /// The order of additions is fixed. Once in a kernel.
  template <typename Term, typename Finish>
  GLASSFORGE_DEVICE void sum(const Term& term, const Finish& finish) const {
    __shared__ double warp_sums[kWarps][kSumParts];
    AtomSums sums = term(threadIdx.x);
#pragma unroll
    for (std::size_t part = 0; part < kSumParts; ++part) {
#pragma unroll
      for (std::uint32_t distance = kWarpThreads / 2; distance > 0; distance /= 2) {
        sums[part] += __shfl_down_sync(0xFFFFFFFF, sums[part], distance);
      }
      if (threadIdx.x % kWarpThreads == 0) warp_sums[threadIdx.x / kWarpThreads][part] = sums[part];
    }
    __syncthreads();
    if (threadIdx.x != 0) return;
#pragma unroll
    for (std::size_t part = 0; part < kSumParts; ++part) {
      for (std::uint32_t warp = 1; warp < kWarps; ++warp) sums[part] += warp_sums[warp][part];
    }
    finish(sums);
  }
};

/// Four blocks on a multiprocessor leave each thread 64 registers. The one busy thread of
/// `conclude` needs more.
template <Kernel kKernel>
__global__ void __launch_bounds__(kBlockThreads, kKernel == Kernel::conclude ? 1 : 4)
    glassforge_kernel(const Arrays arrays) {
  CudaBlock block{blockIdx.x};
  run_kernel(kKernel, block, arrays);
}

template <std::size_t kIndex>
const void* entry_of() {
  void (*kernel)(Arrays) = glassforge_kernel<static_cast<Kernel>(kIndex)>;
  return reinterpret_cast<const void*>(kernel);
}

template <std::size_t... kIndices>
KernelEntries entries_of(std::index_sequence<kIndices...>) {
  return {entry_of<kIndices>()...};
}

}  // namespace

KernelEntries kernel_entries() { return entries_of(std::make_index_sequence<kKernelCount>()); }

}  // namespace glassforge::md::cuda
