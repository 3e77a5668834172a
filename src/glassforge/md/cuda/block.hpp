#pragma once

// What kernels are written against, so that one text runs on a card and, in tests, on the host.
// A kernel is a function of one Block, which has
//
//     index                  its number in the launch
//     shared<T>()            its shared memory, of the size asked for at the launch
//     each(work)             work(thread) for all kBlockThreads threads, then a barrier
//     last(work)             the same without the barrier
//     sum(term, finish)      term(thread) for all threads, a barrier, then finish(total) once
//
// Code outside these calls runs in every thread of a card, so it must only read, and only what
// the launch does not change before the next barrier.

#include <cstring>
#include <utility>

#include "glassforge/md/cuda/layout.hpp"

#ifdef __CUDACC__
#define GLASSFORGE_DEVICE __device__ __forceinline__
#define GLASSFORGE_UNROLL _Pragma("unroll")
#else
#define GLASSFORGE_DEVICE inline
#define GLASSFORGE_UNROLL
#endif

namespace glassforge::md::cuda {

#ifdef __CUDACC__

GLASSFORGE_DEVICE std::uint32_t atomic_add(std::uint32_t& to, int amount) {
  return atomicAdd(&to, static_cast<std::uint32_t>(amount));
}
GLASSFORGE_DEVICE void raise_to(std::uint32_t& alarm, std::uint32_t level) {
  atomicMax(&alarm, level);
}
GLASSFORGE_DEVICE float inverse_root(float value) { return rsqrtf(value); }
/// Lists pass through the caches without pushing out the sites.
GLASSFORGE_DEVICE ListGroup load_once(const ListGroup& group) {
  const uint4 words = __ldcs(reinterpret_cast<const uint4*>(&group));
  return {{words.x, words.y, words.z, words.w}};
}

#else

inline std::uint32_t atomic_add(std::uint32_t& to, int amount) {
  return std::exchange(to, to + amount);
}
inline void raise_to(std::uint32_t& alarm, std::uint32_t level) { alarm = std::max(alarm, level); }
inline float inverse_root(float value) { return 1 / std::sqrt(value); }
inline ListGroup load_once(const ListGroup& group) { return group; }

#endif

/// A block's part of the batch, in a kernel that has a thread for each atom or slot.
struct Share {
  std::uint32_t sample;
  Course& course;
  /// Of the sample, in the per-atom arrays.
  std::size_t first;
  /// The atom or slot of the block's thread 0, and how many threads have one.
  std::uint32_t start, count;
};

GLASSFORGE_DEVICE Share share_of(const Arrays& arrays, std::uint32_t block) {
  const std::uint32_t sample = arrays.block_samples[block];
  Course& course = arrays.courses[sample];
  const auto start =
      static_cast<std::uint32_t>(std::size_t{block} * kBlockThreads - course.first_place);
  const std::uint32_t left = course.atom_count - start;
  return {sample, course, course.first_place, start, left < kBlockThreads ? left : kBlockThreads};
}

/// Calls work(atom or slot) as a kernel's last act.
template <typename Block, typename Work>
GLASSFORGE_DEVICE void for_each_place(Block& block, const Share& share, const Work& work) {
  block.last([&](std::uint32_t thread) {
    if (thread < share.count) work(share.start + thread);
  });
}

/// The first group of a slot's list. The next is kBlockThreads further on.
GLASSFORGE_DEVICE ListGroup* list_of(const Arrays& arrays, std::size_t place) {
  return arrays.lists + place / kBlockThreads * kBlockThreads * arrays.most_groups +
         place % kBlockThreads;
}

}  // namespace glassforge::md::cuda
