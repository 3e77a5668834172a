#pragma once

#include <memory>
#include <string>

#include "glassforge/core/error.hpp"
#include "glassforge/md/cuda/layout.hpp"

namespace glassforge::md::cuda {

struct Launch {
  Kernel kernel;
  std::uint32_t blocks;
  std::uint32_t shared_bytes;
};

/// Memory and launches: all that the back end asks of CUDA. Calls take effect in order, and only
/// download() waits for earlier ones. A fault is thrown as Error, perhaps by a later call.
class Card {
 public:
  Card() = default;
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
  virtual ~Card() = default;

  virtual std::string name() const = 0;
  virtual std::size_t free_bytes() const = 0;

  /// Null if there is no room.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void launch(const Launch& launch, const Arrays& arrays) = 0;
};

/// The first card that $CUDA_VISIBLE_DEVICES allows. Refuses with the cause if there is none.
std::unique_ptr<Card> open_card();

}  // namespace glassforge::md::cuda
