#pragma once

#include <functional>
#include <vector>

#include "glassforge/md/cuda/card.hpp"

namespace glassforge::md::cuda {

class CardIsFull : public InputError {
 public:
  using InputError::InputError;
};

/// Owns a set of arrays on a card. Asking again for a set that is no larger costs nothing.
class CardMemory {
 public:
  explicit CardMemory(Card& card) : card_(card) {}
  CardMemory(const CardMemory&) = delete;
  CardMemory& operator=(const CardMemory&) = delete;
  ~CardMemory() { release(); }

  Card& card() const { return card_; }

  /// The next provide() points `array` at so many items, of unspecified content.
  template <typename T>
  void want(T*& array, std::size_t count) {
    wishes_.push_back({std::max<std::size_t>(count, 1) * sizeof(T),
                       [&array](void* memory) { array = static_cast<T*>(memory); }});
  }
  /// Takes back the earlier set. Throws CardIsFull, which says what the memory was for.
  void provide(std::string_view purpose);

  template <typename T>
  void upload(T* to, const std::vector<T>& from) const {
    if (!from.empty()) card_.upload(to, from.data(), from.size() * sizeof(T));
  }
  template <typename T>
  void download(std::vector<T>& to, const T* from, std::size_t count) const {
    to.resize(count);
    if (count > 0) card_.download(to.data(), from, count * sizeof(T));
  }
  template <typename T>
  void clear(T* array, std::size_t count) const {
    card_.clear(array, count * sizeof(T));
  }

 private:
  struct Wish {
    std::size_t bytes;
    std::function<void(void*)> grant;
  };
  struct Allocation {
    std::size_t bytes;
    void* memory;
  };

  void release();

  Card& card_;
  std::vector<Wish> wishes_;
  std::vector<Allocation> held_;
};

}  // namespace glassforge::md::cuda
